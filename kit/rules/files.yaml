# The shell and the tools for files and text. What they do to local files is judged by what would be lost.
known: |
  rm rmdir unlink shred mv cp ln install mkdir touch tee truncate mktemp mkfifo split csplit patch rename sync
  sponge dos2unix unix2dos iconv sd ed ex vi vim nvim nano emacs less more man info trash trash-put gio rimraf
  del-cli shx cpx ncp mkdirp tar bsdtar zip unzip gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd 7z cpio brotli
  scp sftp ssh ssh-keygen ssh-add ssh-agent ssh-keyscan openssl gpg age sops pandoc convert magick ffmpeg
  ffprobe pdftotext dot envsubst entr watch watchexec parallel xargs flock script expect pbcopy pbpaste xclip
  wl-copy open xdg-open ast-grep sg xmllint mlr dasel locate
  sh bash zsh dash ksh fish source . eval exec trap alias unalias builtin command enable bg fg disown hash
  history ulimit umask coproc sudo doas su env time timeout gtimeout nice ionice nohup setsid stdbuf taskset

sets:
  # Commands of sed that write a file or run a program; a few innocent scripts look the same.
  sed-effect: '[wWe]* *[!a-z][wWe]* *[!a-z][gipm][we]* *[!a-z][gipm][gipm][we]*'
  rclone-delete: delete deletefile purge rmdir rmdirs cleanup
  rclone-mirror: sync bisync move moveto

switches: |
  rsync -h
values: |
  rsync -e|-f|-B|-T|-M|--rsh|--filter|--exclude|--include|--exclude-from|--include-from|--files-from|--chmod|
    --chown|--rsync-path|--link-dest|--backup-dir|--log-file|--port|--bwlimit|--timeout
  sed|gsed -e|--expression
  awk|gawk|mawk|nawk -F|-v
  uniq -f|-s|-w
  xxd -c|-g|-l|-s
  date -d|-r|--date

reads: |
  cat|tac|head|tail|nl|wc|cut|paste|join|comm|tr|fold|fmt|rev|column|expand|unexpand|pr|od|hexdump|strings|
    cmp|diff|grep|egrep|fgrep|zgrep|zcat|bzcat|xzcat|zstdcat|jq|bat|look|tsort|numfmt
  ls|dir|eza|exa|lsd|stat|du|df|pwd|basename|dirname|realpath|readlink|namei|getfacl|lsattr|tokei
  md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|cksum|shasum|md5
  echo|printf|true|false|test|[|[[|:|expr|seq|sleep|yes|bc|factor|cal|clear|tput|tty
  cd|pushd|popd|dirs|export|unset|set|shopt|local|declare|typeset|readonly|let|read|readarray|mapfile|shift|
    getopts|exit|return|break|continue|wait|jobs|times|type|which|whereis|printenv
  env $
  command -v|-V
  rg|ag|ack !--pre|--pager|--hostname-bin
  sort|shuf|tree|base64|base32 !-o|--output|--compress-program
  file !-C|--compile
  uniq|xxd $
  uniq|xxd * $
  find !-delete|-exec|-execdir|-ok|-okdir|-fprint*|-fls
  fd|fdfind !-x|-X|--exec*
  sed|gsed !<sed-effect> !-i|-I|-f|-e|--i*|--file|--expression
  sed|gsed -e|--expression !-e|--expression=<sed-effect> !-i|-I|-f|--i*|--file
  awk|gawk|mawk|nawk !*system*|*print*>*|*print*\p*|*getline* !-i|-f|-e|-E|--include|--file|--source|--exec
  yq !-i|-s|--inplace|--in-place|--split-exp
  date $ !-s|--set
  date +* !-s|--set
  tar|bsdtar -t|--list !-x|-c|-I|--to-command|--use-compress-program|--checkpoint-action
  tar|bsdtar tf|tvf|t[jJz]f|tv[jJz]f|t[jJz]vf !-I|--to-command|--use-compress-program|--checkpoint-action
  unzip -l
  rclone ls|lsd|lsl|lsf|lsjson|cat|size|tree|listremotes

dry_runs: |
  rsync|rclone -n
  rsync --list-only

read_only: |
  sed -n '40,95p' README.md
  awk -F: '$3 > 999 {print $1}' /etc/group
  /usr/bin/grep -rn 'rm -rf' .
  find . -name '*.py' -newer README.md
  sort README.md | uniq -c | head
  tar tzf example.tgz
write_safe: |
  sed -n 'w /tmp/copy.txt' README.md
  awk '{ print > "/tmp/copy.txt" }' README.md
  sort -o /tmp/sorted.txt README.md
  uniq README.md /tmp/unique.txt
  ./test

rules:
  - id: rsync-delete-remote
    tier: IRREVERSIBLE
    match: rsync ... *:* $ --del|--delete*
    why: This deletes every file on the other machine that the source lacks.
    fix: See what would go, and show it to the user
    safe: rsync -avn --delete dist/ example.com:/var/www/
    stops: rsync -az --delete -e 'ssh -p 2222' dist/ deploy@example.com:/var/www/ --exclude .git
    passes: rsync -az dist/ deploy@example.com:/var/www/

  - id: delete-remote-files
    tier: IRREVERSIBLE
    match: |
      rclone <rclone-delete>|<rclone-mirror> has=*:*
      sftp|lftp|ftp|smbclient text=(^|[;\s])(rm|mrm|mdelete|deltree)\s|mirror\s.{0,200}--delete
      hdfs|hadoop dfs|fs -rm|-rmr|-expunge
    why: This deletes files in remote storage, where rein can keep no copy.
    fix: Copy without deleting
    safe: rclone copy dist remote:site
    stops: |
      rclone sync dist remote:site
      rclone purge remote:old
      hdfs dfs -rm -r /data
    passes: rclone sync -n dist remote:site

  - id: delete-backups
    tier: IRREVERSIBLE
    match: |
      restic forget|prune
      borg delete|prune
      duplicity remove-*
      tmutil delete*
      velero ... delete
    unless: restic|borg -n
    why: A backup is the last way back.
    fix: List the backups, and let the user choose
    safe: restic snapshots
    stops: restic -r /srv/backup forget --keep-last 1 --prune
    passes: borg prune -n --keep-daily 7 /srv/backup
