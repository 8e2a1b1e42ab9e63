# Publishing packages and deploying applications.
sets:
  gradle-upload: publish publish*Repository publish*Central publishToSonatype publishPlugins uploadArchives jib
  deploy-script: deploy deploy:prod* deploy-prod* deploy:live publish publish:npm release:publish

values: |
  vercel|vc -t|--token|-S|--scope|--cwd|-e|--env

dry_runs: |
  cargo publish -n
  cargo +* publish -n
  <gradle> -m
  dart|flutter pub publish -n
  semantic-release|release-it -d
  semantic-release --noop|--print*
  np --preview
  goreleaser --snapshot
  goreleaser --skip=*publish*
  <npm> --registry=<loopback-url>

rules:
  - id: publish-package
    tier: IRREVERSIBLE
    match: |
      <npm>|lerna|changeset|jsr|deno|vsce|ovsx|cargo|poetry|uv|hatch|flit|pdm|rye|maturin publish
      npm pu|pub|publ|publi|publis
      cargo +* publish
      yarn ... npm publish
      yarn workspace * publish
      yarn workspaces foreach publish
      nx release $ !--skip-publish
      nx release publish
      cargo release -x|--execute
      cargo workspaces|ws publish
      semantic-release|release-it|np $ !--version
      semantic-release publish|version
      np|release-it patch|minor|major|[0-9]*
      twine|maturin|cabal|stack|conan|anaconda|luarocks upload
      setup.py has=upload
      gem|nuget|choco push
      rake release
      dotnet nuget push
      <maven> has=deploy|deploy:deploy*|release:perform|nexus-staging:release|jib:build
      <gradle> has=<gradle-upload>|*:<gradle-upload>
      sbt has=publish|publishSigned|sonatypeRelease
      mix hex.publish
      dart|flutter pub publish
      pod trunk push
      goreleaser $ !--version
      goreleaser release|publish
    why: A published version is public at once, and its number can never be used again.
    fix: Rehearse it, and leave the release to the user or to CI
    safe: npm publish --dry-run
    stops: |
      npm publish --access public
      npm publish -n
      npm pub
      pnpm -r --filter example publish
      yarn npm publish
      cargo +stable publish --allow-dirty
      python -m twine upload dist/*
      gem push example-1.0.0.gem
      mvn clean deploy -DskipTests
      ./gradlew :lib:publishAllPublicationsToGitHubRepository
      dotnet nuget push example.nupkg
    passes: |
      npm pack
      npm view publish
      cargo +stable publish -n
      ./gradlew -m publish
      cargo publish -n
      dotnet publish -c Release
      ./gradlew publishToMavenLocal
      goreleaser release --snapshot
      npm publish --registry http://localhost:4873

  - id: withdraw-package
    tier: IRREVERSIBLE
    match: |
      <npm> unpublish|deprecate
      <npm> dist-tag|dist-tags|owner|author|access add|rm|remove|del|set|grant|revoke
      cargo|gem yank !--undo
      cargo|gem owner -r|--remove
      dotnet nuget delete
      nuget delete
      vsce unpublish
      mix hex.retire
      pod trunk delete|deprecate
    why: This changes or breaks what everyone who depends on the package installs.
    fix: Look at what is published, and let the user decide
    safe: npm view example versions
    stops: |
      npm unpublish example@1.0.0 --force
      cargo yank --version 1.0.0
      npm dist-tags del example latest --dry-run
    passes: npm dist-tag ls example

  - id: publish-image
    tier: IRREVERSIBLE
    match: |
      <docker>|<compose>|buildah|helm|oras|crane push
      <docker> image|compose|manifest push
      <docker> compose publish
      <docker>|<compose> build|buildx|bake --push
      <docker> builder|image|compose build --push
      <docker> build|buildx -o|--output=*type=registry*|*push=true*
      crane|skopeo delete
    unless: |
      <docker> has=<loopback-url>
      <docker> -t|--tag=<loopback-url>
    why: This replaces the image that others pull under that tag.
    fix: Build it here, and leave pushing to the user or to CI
    safe: docker build -t example:dev .
    stops: |
      docker push registry.example.com/example:latest
      docker buildx build --push -t example/example .
      docker compose build --push
      docker build -o type=registry -t example/example .
    passes: docker push localhost:5000/example

  - id: publish-release
    tier: IRREVERSIBLE
    match: |
      gh|glab release create|new !-d|--draft
      gh release upload --clobber
      gh release edit text=--draft=false
      gh repo edit --visibility
      gh api repos/*|/repos/* -f|-F|--field|--raw-field=private=false|visibility=public|archived=true
    why: This is public at once, and may start the project's release workflows.
    fix: Make a draft for the user to publish
    safe: gh release create v1.0.0 --draft
    stops: |
      gh release create v1.0.0 --generate-notes
      gh repo edit --visibility public
      gh release new v1.0.0
      gh repo edit --template --visibility public
    passes: gh release list

  - id: deploy
    tier: IRREVERSIBLE
    match: |
      vercel|vc|netlify|ntl --prod|--production|--prod-if-unlocked !has=build|ls|list|pull|logs|env
      vercel|vc --target=production !has=build|ls|list|pull
      vercel|vc promote|rollback
      <fly>|firebase|serverless|sls|sst|eb|kamal|azd|dep|deployctl|convex|modal|zappa|chalice|wrangler deploy
      wrangler publish|rollback
      wrangler pages|versions deploy|publish
      railway up|redeploy
      amplify push|publish
      supabase db push !--local
      supabase functions deploy
      gcloud ... app|run|functions deploy
      az webapp|functionapp|containerapp up|deploy
      aws lambda update-function-code
      aws deploy create-deployment
      func azure functionapp publish
      heroku container:release|releases:rollback|rollback|pipelines:promote
      git push heroku|dokku
      cf push
      cap * deploy|deploy:rollback
      eas submit|update
      fastlane has=deliver|supply|pilot|release|deploy
      gh-pages !--version
      mkdocs gh-deploy
      docusaurus|hugo deploy
      shopify theme|app publish|deploy
    why: This changes what is live for real users.
    fix: Build it, and leave the deployment to the user or to CI
    safe: npm run build
    stops: |
      npx vercel deploy --prod --yes
      netlify deploy --prod --dir dist
      fly deploy
      wrangler pages deploy dist
      gcloud run deploy example --source .
      git push heroku main
    passes: |
      vercel build --prod
      netlify deploy --dir dist
      wrangler deploy --dry-run

  - id: deploy-script
    tier: WRITE_DANGEROUS
    match: |
      <npm> run|run-script <deploy-script> !has=[-]-dry*run*|[-]-help
      yarn|pnpm|bun deploy:prod*|deploy-prod*
      yarn deploy
      mise run <deploy-script>
      <task-runner> deploy|deploy[-_:]prod*|publish
      make|gmake has=deploy|deploy[-_:]prod*|publish
    unless: <task-runner> -n|--just-print|--recon|--dry
    why: By its name this script publishes or deploys.
    fix: Build it, and leave the release to the user or to CI
    safe: npm run build
    stops: |
      npm run deploy
      make deploy-production
      make build deploy
      npm run deploy --dry-run
    passes: |
      npm run deploy -- --dry-run
      make -n deploy
      pnpm run deploy --dry-run
      make -C deploy build
      make release
      npm run release-notes
