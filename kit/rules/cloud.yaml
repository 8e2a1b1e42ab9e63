# Infrastructure tools, the large clouds and hosting platforms. Deploying an application is in publishing.yaml.
known: tflint tfsec terraform-docs checkov cfn-lint infracost packer ansible-lint ansible-galaxy localstack awslocal

sets:
  terraform: terraform tofu terragrunt
  aws-delete: >
    delete-* terminate-* batch-delete-* deregister-* purge-* remove-* schedule-key-deletion release-address
    close-account disable-key admin-delete-*
  delete-verb: delete destroy remove rm del purge terminate
  # Their commands read "NOUN... VERB".
  hosting: >
    doctl hcloud linode-cli vultr-cli scw civo oci ibmcloud openstack eksctl kops fly flyctl vercel vc wrangler
    railway render supabase neon neonctl pscale turso atlas upstash koyeb databricks confluent amplify copilot
    doppler infisical modal
  look-verb: list ls get describe show view status logs log tail info search
  fly: fly flyctl

switches: |
  aws --debug|--no-*|--recursive
values: |
  aws --profile|--region|--output|--query|--endpoint-url|--exclude|--include|--color|--ca-bundle|--cli-*-timeout
  gcloud --project|--account|--configuration|--format|--filter|--zone|--region|--command|--billing-project|
    --impersonate-service-account|--verbosity
  az --subscription|-g|--resource-group|-n|--name|--query|-o|--output
  pulumi -C|--cwd|-s|--stack|-m|--message
  heroku|<fly> -a|--app
  gsutil $ -o|-h|-i|-u
  gsutil rsync -a|-j|-x|-y

reads: |
  <terraform> show|output|version|validate
  <terraform> state|workspace list|show
  aws * describe-*|list-*|get-caller-identity
  aws s3 ls
  gsutil ls|cat|du|stat

dry_runs: |
  aws ... help $
  aws --generate-cli-skeleton
  az --what-if
  pulumi --preview-only
  gsutil rsync -n
  ansible|ansible-playbook -C|--check|--syntax-check|--list-*
  aws --endpoint-url=<loopback-url>

read_only: aws --profile example ec2 describe-instances
write_safe: terraform plan -destroy

rules:
  - id: destroy-infrastructure
    tier: IRREVERSIBLE
    match: |
      <terraform> destroy|destroy-all
      <terraform> apply -destroy
      terragrunt run-all|run|stack ... destroy
      pulumi destroy|down|dn
      cdk|cdktf|cdk8s destroy
      sam delete
      serverless|sls|sst remove
      azd down
      eb terminate
      vagrant destroy
      aws-nuke|cloud-nuke
    why: This destroys every resource of the stack, with the data in it.
    fix: Show the user what would go
    safe: terraform plan -destroy
    stops: |
      terraform -chdir=infra apply -destroy -auto-approve
      tofu destroy -target=aws_db_instance.main
      terragrunt run-all destroy
      pulumi destroy --yes --stack example
      cdk destroy --all --force
    passes: |
      terraform destroy -help
      pulumi destroy --preview-only

  - id: apply-infrastructure
    tier: IRREVERSIBLE
    match: |
      <terraform> apply|apply-all
      terragrunt run-all|run|stack ... apply
      pulumi up|update
      cdk|cdktf|sam deploy
      azd up|provision
      aws cloudformation deploy|update-stack|execute-change-set !--no-execute-changeset
      az deployment * create --mode=complete
      ansible-playbook -i|--inventory|-l|--limit=<production>
    why: This changes live infrastructure, and may replace or delete resources to do so.
    fix: Show the user the plan
    safe: terraform plan
    stops: |
      terraform apply -auto-approve
      pulumi up -y
      ansible-playbook -i inventories/production site.yml
    passes: |
      pulumi preview
      cdk diff
      ansible-playbook -i inventories/production site.yml --check

  - id: edit-infrastructure-state
    tier: IRREVERSIBLE
    match: |
      <terraform> state rm|push
      <terraform> force-unlock|taint
      <terraform> workspace|env delete
      pulumi stack|state rm|remove|delete
    why: The state is the only record of which live resources belong to the stack.
    fix: Read the state, and let the user change it
    safe: terraform state list
    stops: |
      terraform state rm aws_s3_bucket.logs
      pulumi stack rm example --force
      terraform env delete example
    passes: terraform workspace select example

  - id: delete-cloud-storage
    tier: IRREVERSIBLE
    match: |
      aws s3 rm|rb
      aws s3 sync ... s3://* $ --delete
      aws s3 mv s3://* --recursive
      gsutil rm|del|delete|remove|rb|rmdir|deletebucket|removebucket*
      gsutil rsync -d
      gcloud ... storage rm
      gcloud ... storage rsync --delete-unmatched-destination-objects
      azcopy remove|rm
      azcopy sync --delete-destination
      s3cmd|s5cmd|mc del|rm|rb
      s3cmd|s5cmd|mc sync|mirror --delete|--delete-removed|--remove
      bq rm
    why: This deletes stored objects, and few buckets keep old versions.
    fix: See what would go, and show it to the user
    safe: aws s3 rm s3://example/logs --recursive --dryrun
    stops: |
      aws --profile example s3 rm s3://example --recursive
      aws s3 sync dist s3://example --delete
      gsutil -m rm -r gs://example
      gsutil del gs://example/a
      gsutil rsync -d -xnode_modules . gs://example
      bq rm -r -f example
    passes: |
      aws s3 cp report.txt s3://example/rm
      aws --endpoint-url http://localhost:4566 s3 rb s3://example

  - id: delete-cloud-resource
    tier: IRREVERSIBLE
    match: |
      aws !s3 <aws-delete>
      gcloud ... delete|bulk-delete|destroy|purge
      aws route53 change-resource-record-sets text=Action\W{1,6}DELETE
      az ... delete|delete-*|purge
      az storage ... remove
    unless: |
      aws sqs delete-message*
      gcloud config|help|topic
      gcloud ... list|describe|create|read
      az find
    why: This deletes a live resource, with the data in it.
    fix: Look at the resource, and give the user the command to run
    safe: aws rds describe-db-instances
    stops: |
      aws ec2 terminate-instances --instance-ids i-0123
      aws --region eu-west-1 rds delete-db-instance --db-instance-identifier example
      gcloud --quiet sql instances delete example
      az group delete --name example --yes
    passes: |
      aws ec2 terminate-instances help
      aws ec2 terminate-instances --dry-run --instance-ids i-0123
      gcloud logging read delete-me --filter delete
      az vm show --name delete

  - id: stop-cloud-resource
    tier: WRITE_DANGEROUS
    match: |
      aws * stop-instances|stop-db-*|reboot-*|revoke-*|detach-*
      aws ecs update-service --desired-count=0
      gcloud compute instances stop|reset
      gcloud services disable
      gcloud ... remove-iam-policy-binding|set-iam-policy
      az vm|webapp|aks stop|deallocate
      heroku ps:scale|scale has=*=0
      heroku maintenance:on
      <fly> scale count 0
      nomad ... stop
    why: This takes a live service down, or takes away its access.
    fix: Look at the resource, and give the user the command to run
    safe: aws ec2 describe-instances
    stops: |
      aws ec2 stop-instances --instance-ids i-0123
      heroku ps:scale web=0
    passes: heroku ps:scale web=2

  - id: delete-hosted-resource
    tier: IRREVERSIBLE
    match: |
      <hosting> ... <delete-verb>
      neon|neonctl branches reset
      railway down
      heroku|netlify|ntl|firebase|dokku|eas *:destroy|*:delete|*:remove|*:reset|*:unset|*:disable|destroy
      <fly>|supabase secrets unset
      cf delete|delete-*
      vault ... delete|destroy
      vault secrets|auth disable
    unless: |
      <hosting> <look-verb>|run|exec|ssh|dev
      amplify remove
    why: This deletes a hosted application, database, domain or secret.
    fix: Look at what is there, and give the user the command to run
    safe: fly apps list
    stops: |
      fly apps destroy example --yes
      heroku pg:reset DATABASE_URL --confirm example
      doctl compute droplet delete 123 --force
      wrangler d1 delete example
      firebase firestore:delete --all-collections
      vercel env rm API_KEY production
      eksctl delete cluster --name example
      vault kv metadata delete secret/example
    passes: |
      heroku logs --tail -a example
      wrangler kv key list
