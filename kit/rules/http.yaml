# Deleting through an API. A server on this machine is the agent's own to test.
sets:
  loopback-host: 'localhost *.localhost 127.0.0.1 0.0.0.0 \[::1\] host.docker.internal'
  loopback-place: <loopback-host> <loopback-host>/* <loopback-host>:[0-9$]*
  loopback-url: <loopback-place> http://<loopback-place> https://<loopback-place>
  httpie: http https xh xhs httpie curlie

values: |
  curl -X|-H|-d|-u|-o|-A|-b|-c|-e|-F|-m|-w|-x|-T|-K|-D|-C|-E|-r|-U|-z|--request|--header|--data|--data-*|--json|
    --user|--output|--url|--form|--referer|--proxy|--write-out|--max-time

reads: |
  gh|glab pr|mr|issue|run|release|repo|workflow|label|gist|cache|secret|variable|ruleset list|ls|view|status|diff|
    checks !-w|--web
  gh run list|ls
  gh search|status
  gh auth status
  gh api !graphql !-X|--method|-f|-F|--field|--raw-field|--input
  gh api !graphql -X|--method=GET
  curl !-X|-d|-F|-T|-o|-O|-K|-c|-D|-Q|-J|--request|--data*|--json|--form*|--upload-file|--output*|--remote-name*|
    --config|--cookie-jar|--dump-header|--quote|--trace*|--stderr|--libcurl|--etag-save|--hsts|--alt-svc

known: wget hub grpcurl websocat

read_only: |
  curl -fsS https://example.com/health
  gh pr view 42 --json title
  gh pr ls
  gh run list -w ci
write_safe: |
  curl -d name=example https://example.com/items
  gh api repos/example/example/issues -f title=Bug

rules:
  - id: http-delete
    tier: IRREVERSIBLE
    match: |
      curl|wget|curlie -X|--request|--method=DELETE
      curl -H|--header=X-HTTP-Method-Override:*DELETE
      curl has=*/_delete_by_query*
      <httpie> DELETE
    unless: |
      curl|wget|<httpie> has=<loopback-url>
        !text=https?://(?!([\w.-]+\.)?localhost([^\w.-]|$)|127\.0\.0\.1|0\.0\.0\.0|\[::1|host\.docker)
      curl $ --url=<loopback-url>
      curl has=<loopback-url> -d|-H|--data*|--json|--header=*://*
      <httpie> DELETE :[0-9/]*
    why: This deletes something on another machine.
    fix: Read the resource, and give the user the command to run
    safe: curl https://api.example.com/v1/projects/example
    stops: |
      curl -X DELETE https://api.example.com/v1/projects/example
      curl -sXDELETE "$API/users/1"
      curl --request delete -H 'Origin: http://localhost' https://localhost.example.com/1
      curl -X DELETE http://localhost/1 https://example.com/1
      wget --method=DELETE https://example.com/1
      http DELETE example.com/1
    passes: |
      curl -X DELETE http://localhost:3000/api/items/1
      curl -X DELETE -H 'Origin: https://example.com' 127.0.0.1:8080/1
      http DELETE :3000/items/1
      curl -d '-X DELETE' https://example.com/notes

  - id: delete-on-forge
    tier: IRREVERSIBLE
    match: |
      gh|glab repo|project delete|archive|transfer
      gh|glab release|issue|mr|gist|secret|variable|run|ci|label|codespace|cs|ssh-key|gpg-key|deploy-key
        delete|delete-asset|remove
      gh repo deploy-key delete
      gh repo sync --force
      gh|glab|hub api -X|--method=DELETE
      gh api graphql -f|-F|--field|--raw-field=query=*mutation*[{\s]delete[a-z]*\(*
      gh api */git/refs/* -f|-F|--field|--raw-field=force=true
      hub delete
    unless: gh api */reactions/*|*/labels/*|*/requested_reviewers|*/assignees|*/actions/caches*
    why: This deletes something that the whole team shares, and the forge keeps no copy for you.
    fix: Look at it, and give the user the command to run
    safe: gh repo view
    stops: |
      gh repo delete example/example --yes
      gh release delete v1.0.0 --cleanup-tag
      gh api --method DELETE repos/example/example/git/refs/heads/main
      glab repo delete example
      gh cs delete --all
    passes: |
      gh issue create --title delete --body 'gh repo delete'
      gh pr close 42
      gh api -X DELETE repos/example/example/issues/1/labels/bug
