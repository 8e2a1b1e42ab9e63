# Containers and Kubernetes. One container or pod, by name, is cheap to make again; volumes are not.
known: buildah hadolint dive trivy kustomize kubectx kubens kubeconform k9s stern tilt act devcontainer

sets:
  docker: docker podman nerdctl
  compose: docker-compose podman-compose
  compose-option: --file --project-name --project-directory --profile --env-file --ansi --progress --parallel
  narrowing: --filter -l --latest -n --last
  kubectl: kubectl oc k
  production: 'prod prod[-_./]* *[-_./]prod *[-_./]prod[-_./]* *production* prd *[-_]prd prd[-_]*'
  replaceable: pod pods po job jobs job.batch jobs.batch

switches: |
  <kubectl> -A|--all|--all-namespaces|--force
  <docker> system|volume|image|container -a|-f
values: |
  <docker> $ -H|-c|-l|--host|--context|--config|--log-level|--tlscacert|--tlscert|--tlskey
  <docker> compose $ -f|-p|<compose-option>
  <compose> $ -f|-p|<compose-option>
  <docker> ps -f|-n|--filter|--format|--last
  <kubectl>|helm -n|-o|-l|-s|--namespace|--context|--kube-context|--kubeconfig|--cluster|--output|--selector
  <kubectl> -v|--server|--user|--token|--as|--as-group|--request-timeout
  <kubectl> delete -f|-k|--filename|--kustomize|--field-selector|--grace-period|--timeout

reads: |
  <docker> ps|images|logs|inspect|info|version|top|port|history|stats|diff
  <docker> container|image|volume|network|context ls|list|inspect
  <docker> container ps|logs|top|port|stats|diff
  <docker> compose ps|logs|ls|images|top
  <docker> system df|info
  <compose> ps|logs|images|top
  <kubectl> get|describe|logs|top|explain|version|api-resources|api-versions|events
  <kubectl> config view|current-context|get-contexts
  <kubectl> rollout status|history
  <kubectl> auth can-i|whoami
  <kubectl> cluster-info $
  helm list|ls|status|history|get|show|search|version

read_only: |
  docker ps -a
  kubectl -n example get pods
  kubectl --request-timeout 5s rollout status deploy/example
  docker compose --progress plain ps
write_safe: docker compose up -d --force-recreate

rules:
  - id: delete-volumes
    tier: IRREVERSIBLE
    match: |
      <docker> volume rm|remove|prune
      <docker> compose down|rm -v|--volumes
      <compose>|sail down|rm -v|--volumes
      <docker> system prune --volumes
      podman system reset
      podman|docker machine rm|reset
      colima|limactl delete
      ddev|lando delete|destroy
    why: Volumes hold the data of databases, and nothing can bring one back.
    fix: Remove the containers and keep their volumes
    safe: docker compose down
    stops: |
      docker compose -f compose.dev.yml down -v --remove-orphans
      docker-compose down --volumes
      docker volume ls -q | xargs docker volume rm
      docker system prune -af --volumes
    passes: |
      docker volume ls
      docker run --rm -v data:/data example
      docker compose down --remove-orphans

  - id: remove-all-containers
    tier: WRITE_DANGEROUS
    match: |
      <docker> system|container prune !--filter
      <docker> image prune -a|--all !--filter
      <docker> rm|kill|stop from=(<docker> ps !-f|<narrowing>) !from=(grep|rg)
      <docker> rm|kill|stop from=(<docker> container ls|list|ps !-f|<narrowing>) !from=(grep|rg)
      <docker> container rm|remove|kill|stop from=(<docker> has=ps|ls|list !has=compose !-f|<narrowing>) !from=(grep|rg)
      <docker> has=rmi|image has=rmi|rm|remove from=(<docker> images $ !-f|--filter) !from=(grep|rg)
      <docker> has=rmi|image has=rmi|rm|remove from=(<docker> image ls|list $ !-f|--filter) !from=(grep|rg)
      podman rm|rmi|kill|stop -a|--all
    why: This reaches every container or image on the machine, also those of other projects.
    fix: Name the ones that you made
    safe: docker rm -f example-web
    stops: |
      docker system prune -af
      docker rm -f $(docker ps -aq)
      docker ps -q | xargs docker kill
      docker container remove $(docker container list -aq)
      docker image rm $(docker image ls -q)
    passes: |
      docker rm -f $(docker ps -aq --filter name=example)
      docker image prune -f
      docker rm $(docker ps -lq)
      docker rmi $(docker image ls -q example)
      docker builder prune -f

  - id: delete-cluster-resource
    tier: IRREVERSIBLE
    match: |
      <kubectl> delete|delete-project
      <kubectl> apply --prune
      <kubectl> replace --force
      microk8s|k3s|minikube kubectl delete
      helm uninstall|delete|del|un
      helmfile destroy|delete
      argocd app|appset|proj|cluster delete|rm
      flux uninstall|delete
      istioctl uninstall
      skaffold delete
      kubeadm|talosctl|microk8s reset
      minikube|kind delete
      k3d cluster delete
      <docker> stack|service|secret|node rm|remove|down
      <docker> swarm leave
    unless: |
      <kubectl> delete <replaceable>|<replaceable>/* !--all|-A|--all-namespaces !from=(<kubectl> get)
        !-n|--namespace|--context=<production>|kube-system
        !text=(^|\s)(?!(pods?|po|jobs?(\.batch)?)/)[a-z][a-z.]*/[\w.-]+(\s|$)
    why: This deletes resources from whichever cluster is current, and their volumes may go with them.
    fix: See what would go, and show it to the user
    safe: kubectl delete namespace example --dry-run=client
    stops: |
      kubectl delete namespace example
      kubectl --context example -n example delete pvc --all
      kubectl delete pods --all
      kubectl delete pod/example pvc/data
      kubectl delete -f pods/
      kubectl delete -f k8s/ --dry-run=none
      helm uninstall example -n example
    passes: |
      kubectl delete pod example-5d9c7
      kubectl delete --grace-period 0 po/example job.batch/example
      kubectl delete pods -l app.kubernetes.io/name=example
      kubectl auth can-i delete pods
      kubectl -n delete get pods
      helm uninstall example --dry-run

  - id: disrupt-cluster
    tier: WRITE_DANGEROUS
    match: |
      <kubectl> drain|cordon
      <kubectl> scale --replicas=0
      <kubectl> apply|create|replace|patch|set|scale|edit -n|--namespace|--context=<production>
      <kubectl> rollout restart|undo -n|--namespace|--context=<production>
      helm install|upgrade|rollback -n|--namespace|--kube-context=<production>
    why: This takes workloads down, or changes what runs in production.
    fix: Show the user what would change
    safe: kubectl diff -f k8s/
    stops: |
      kubectl drain node-1 --ignore-daemonsets
      kubectl scale deploy/example --replicas=0
      helm upgrade example ./chart --namespace production
    passes: |
      kubectl apply -f k8s/ -n products
      kubectl rollout status deploy/example -n production
