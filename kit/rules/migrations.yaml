# The migration tools of frameworks. Migrating forward, and back by one step, is everyday work.
sets:
  django: manage.py django-admin
  rails-wipe: >
    db:drop db:drop:* db:reset db:reset:* db:purge db:purge:* db:migrate:reset db:schema:load db:structure:load
    db:truncate_all db:seed:replant db:setup
  typeorm: typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm
  wipe-script: db:reset db:drop db:wipe db:nuke db:fresh db-reset db-drop reset-db drop-db reset:db migrate:reset
  doctrine-drop: doctrine:database:drop doctrine:schema:drop orm:schema-tool:drop d:d:d d:s:d
  symfony: console symfony doctrine

values: |
  alembic -c|-n|-x|-m|--config|--name|--message
  migrate -path|-database|-source

reads: |
  alembic current|history|heads|show
  prisma migrate status

rules:
  - id: reset-node-database
    tier: IRREVERSIBLE
    match: |
      prisma migrate reset
      prisma db push --force-reset|--accept-data-loss
      drizzle-kit push|push:* --force
      <typeorm> ... schema:drop
      <typeorm> query sql=drops
      sequelize|sequelize-cli db:drop|db:migrate:undo:all|db:seed:undo:all
      knex migrate:rollback --all
      mikro-orm schema:drop|schema:fresh -r|--run
      mikro-orm|ace|payload migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate|migrate:fresh|
        migrate:reset|migrate:refresh
      node ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
      db-migrate reset|db:drop
      supabase db reset
      supabase stop --no-backup
    why: This drops tables or columns with their data, in whichever database the environment names.
    fix: Write a migration that leads forward, and read it before it is applied
    safe: npx prisma migrate dev --create-only
    stops: |
      npx prisma migrate reset --force
      prisma db push --accept-data-loss
      typeorm -d src/source.ts schema:drop
      sequelize-cli db:migrate:undo:all
      knex migrate:rollback --all
      supabase db reset --linked
    passes: |
      prisma migrate dev --name reset
      prisma db push
      knex migrate:rollback

  - id: reset-python-database
    tier: IRREVERSIBLE
    match: |
      <django> flush|reset_db|reset_schema|drop_test_database
      <django> migrate * zero !--fake|--plan
      <django> shell|shell_plus text=\.objects(\.all\(\))?\.(all\(\)\.)?delete\(\)
      alembic downgrade base !--sql
      flask db downgrade base !--sql
      yoyo rollback -a|--all
    why: This empties or drops every table, in whichever database the settings name.
    fix: Write a migration that leads forward
    safe: python manage.py makemigrations
    stops: |
      python manage.py flush --noinput
      python manage.py migrate shop zero
      python manage.py shell -c 'User.objects.all().delete()'
      alembic -c alembic.ini downgrade base
    passes: |
      python manage.py sqlflush
      alembic downgrade -1
      alembic revision -m 'downgrade base'

  - id: reset-rails-database
    tier: IRREVERSIBLE
    match: |
      rails|rake has=<rails-wipe>
      rails|rake has=db:migrate has=VERSION=0
      rails|rake has=db:rollback has=STEP=[1-9][0-9]*
      rails runner|r text=\b[A-Z]\w*\.(delete_all|destroy_all)\b
      hanami db drop
    unless: |
      rails|rake -T|-D|-P|-W|-n|--tasks|--describe
      rails|rake env=RAILS_ENV=test
      rails|rake has=RAILS_ENV=test
    why: This drops or empties every table, in whichever database the environment names.
    fix: Create what is missing and migrate forward
    safe: bin/rails db:prepare
    stops: |
      RAILS_ENV=production bundle exec rails db:drop
      bin/rake db:create db:schema:load
      rails runner 'User.delete_all'
    passes: |
      RAILS_ENV=test bin/rails db:reset
      rails db:migrate db:rollback

  - id: reset-php-database
    tier: IRREVERSIBLE
    match: |
      artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe
      sail artisan|art migrate:fresh|migrate:refresh|migrate:reset|db:wipe
      <symfony> has=<doctrine-drop> -f|--force
      <symfony> has=doctrine:fixtures:load|d:f:l !--append
      php bin/console <doctrine-drop> -f|--force
      php bin/console doctrine:fixtures:load|d:f:l !--append
      phinx rollback -t|--target=0
      wp db drop|reset|clean
      wp site empty
      drush sql:drop|sql-drop|site:install|si
    unless: php|artisan|<symfony> --env=test|testing
    why: This drops or empties every table, in whichever database the environment names.
    fix: Write a migration that leads forward, and apply it
    safe: php artisan migrate
    stops: |
      php artisan migrate:fresh --seed
      bin/console doctrine:database:drop --force
      wp db reset --yes
    passes: |
      php artisan migrate:fresh --env=testing
      php artisan migrate:status

  - id: reset-database
    tier: IRREVERSIBLE
    match: |
      flyway has=clean
      liquibase has=dropAll|drop-all
      <maven>|<gradle> has=flyway:clean|flywayClean|*:flywayClean|liquibase:dropAll|dropAll
      dotnet ef database drop
      dotnet ef database update 0
      dotnet-ef database drop
      dotnet-ef database update 0
      mix has=ecto.drop|ecto.reset !env=MIX_ENV=test
      mix ecto.rollback --all
      diesel|sqlx database|db reset|drop
      diesel migration revert|redo -a|--all
      cargo sqlx database|db reset|drop
      sea-orm-cli migrate fresh|refresh|reset
      migrate drop
      migrate down $ -all|-path|-source|-database
      goose ... reset $
      goose ... down-to 0
      dbmate|soda drop|reset
      atlas schema clean
      atlas schema apply --auto-approve
      hasura migrate apply --down=all
    why: This drops every table, in whichever database the configuration names.
    fix: See where the migrations stand, and write one that leads forward
    safe: flyway info
    stops: |
      flyway -url=jdbc:postgresql://db.example.com/example clean
      ./gradlew flywayClean
      dotnet ef database drop --force
      mix ecto.reset
      sqlx database drop -y
      migrate -path db -database "$DATABASE_URL" down -all
    passes: |
      migrate -path db -database "$DATABASE_URL" down 1
      mvn clean flyway:migrate
      MIX_ENV=test mix ecto.reset

  - id: reset-database-script
    tier: WRITE_DANGEROUS
    match: |
      <npm>|composer run|run-script <wipe-script>
      pnpm|yarn|bun|<task-runner> <wipe-script>
      make|gmake has=<wipe-script>
    unless: <task-runner> -n|--just-print|--recon|--dry
    why: By its name this script drops the database, and rein cannot tell which one.
    fix: Ask the user, or migrate forward
    safe: npm run db:migrate
    stops: |
      npm run db:reset
      make db-reset
      make build db-reset
    passes: |
      npm run db:seed
      make -n db-reset
