# The machine and its processes.
known: |
  top htop btop strace ltrace perf gdb lldb valgrind hyperfine ping traceroute dig nslookup host ss netstat
  journalctl dmesg screen mount umount apt-cache dpkg-query ldconfig defaults ifconfig nvidia-smi fuser

sets:
  # Names that many unrelated processes share.
  common-name: >
    node nodejs npm npx pnpm yarn bun deno python python[0-9] python[0-9].[0-9] python[0-9].[0-9][0-9] java ruby
    php php-fpm perl go dotnet cargo sh bash zsh fish ssh sshd tmux screen git code cursor electron chrome
    chromium google?chrome firefox safari docker dockerd containerd postgres mysqld mysql mongod redis redis-server
    nginx apache2 httpd systemd init Xorg Finder Terminal claude codex gemini opencode rein
  common-process: >
    <common-name> <common-name>.exe ^<common-name> <common-name>[.\s$] <common-name>.\* . .\* \* <common-name>\p*
    \[n\]ode \[p\]ython \[p\]ython3 \[j\]ava \[r\]uby \[c\]hrome
  system-tree: /bin /boot /dev /etc /lib /lib64 /proc /run /sbin /sys /System /Library /Applications
  system-folder: >
    / /\* <system-tree> /usr /var /opt /srv /root /home /home/* /Users /Users/* /mnt ~ ~/\* $HOME ${HOME}
  system-content: >
    <system-tree>/** /usr/* /usr/{bin,lib,share}/** /usr/local/* /var/{lib,log,www,run,spool} /var/lib/*
    ~/.{ssh,gnupg,aws,config,local} ~/{Documents,Desktop,Library}
  mkfs: >
    mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs mkfs.f2fs mke2fs
    mkswap newfs newfs_apfs newfs_hfs
  apt: apt apt-get aptitude

switches: |
  shutdown|halt|poweroff|reboot|chmod|chown|chgrp -h
  kill|pkill|killall -[0-9][0-9]|-SIG*|-HUP|-STOP|-TSTP|-PIPE|-TRAP|-QUIT|-USR[12]
values: |
  pkill|pgrep -u|-U|-P|-g|-G|-t|-F|--signal|--parent|--pidfile
  killall -u|-s|--user|--signal
  kill -s|-n
  crontab -u
  <apt> -c|-o|-t
  tmux $ -L|-S|-f

reads: |
  ps|pgrep|pidof|pstree|lsof|free|uptime|uname|arch|nproc|id|whoami|groups|who|w|getent|getconf|lscpu|lsblk|
    vmstat|netstat|sw_vers|locale|dig|nslookup|host|dpkg-query
  hostname $ !-F|--file
  kill -0|-l
  crontab -l !-r|-e
  systemctl status|show|cat|is-*|list-*
  apt|brew list|show|info|search
  apt-cache search|show|policy|depends
  tmux ls|list-*|has-session $

dry_runs: |
  <apt> -s|--simulate|--just-print|--no-act
  kill|pkill|killall -0
  kill -s=0
  shutdown -c|-k
  fdisk|sfdisk|gdisk|parted -l|--list
  wipefs -n|--no-act

read_only: ps aux
write_safe: kill 4242

rules:
  - id: kill-by-common-name
    tier: WRITE_DANGEROUS
    match: |
      pkill|killall has=<common-process> !-P|--parent|-F|--pidfile
      pkill|killall $ -u|-U|--user !-P|--parent
      killall5
      kill from=(pgrep|pidof has=<common-process> !-P|--parent) !from=(grep|rg !-v)
      kill from=(pgrep $ -u|-U !-P|--parent)
      kill from=(ps) from=(grep|egrep|rg <common-process> !-v) !from=(grep|egrep|rg !<common-process> !-v)
      kill from=(ps) from=(awk has=*/<common-name>/*) !from=(grep|egrep|rg !-v)
      kill from=(ps has=aux|ax) !from=(grep|egrep|rg|sed|head) !from=(awk has=*[/=~>]*)
      kill from=(ps -e|-A) !from=(grep|egrep|rg|sed|head) !from=(awk has=*[/=~>]*)
      kill from=(ps -C=<common-process>)
      kill from=(lsof -c=<common-process> !-a)
      kill $ -1 text=\A(-\w+|-s\s\w+)\s-1$
      kill has=1|[-]1
      tmux kill-server !-L|-S
      taskkill has=/im has=<common-process>
    why: This ends every process of that kind, also the user's editor, their other projects and this agent.
    fix: End the one that you started, by its id, its port or its whole command line
    safe: kill $(lsof -ti :3000)
    stops: |
      killall -9 node
      pkill -f python3
      pkill -STOP node
      pkill -10 node
      pkill -KILL -u example
      pgrep node | xargs kill
      kill -9 $(pidof java)
      ps aux | grep python | grep -v grep | awk '{print $2}' | xargs kill -9
      kill -9 -1
      kill -- -1
    passes: |
      pkill -f 'vite --port 5173'
      pkill -f 'node server.js'
      pkill -P 4242 node
      ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
      lsof -i :3000 | grep node | awk '{print $2}' | xargs kill
      kill -1 4242

  - id: overwrite-disk
    tier: IRREVERSIBLE
    match: |
      <mkfs>|blkdiscard|shred|fdisk|sfdisk|gdisk|cfdisk has=/dev/*
      <mkfs> has=$*
      dd has=of=/dev/* !has=of=/dev/null|of=/dev/zero|of=/dev/std*|of=/dev/fd/*|of=/dev/shm/*|of=/dev/tty
      wipefs -a|--all|-o|--offset
      sgdisk -Z|-z|-o|-d|--zap*|--clear|--delete
      parted has=/dev/* has=mklabel|mktable|mkpart|rm|resizepart
      cryptsetup luksFormat|luksErase|erase
      lvremove|vgremove|pvremove|lvreduce|pvcreate
      zfs|zpool destroy|rollback
      btrfs subvolume delete
      mdadm --zero-superblock|--create
      nvme format|sanitize
      diskutil erase*|zeroDisk|secureErase|partitionDisk|reformat
    why: This overwrites a disk or a volume, with every file on it.
    fix: Work on an image file
    safe: dd if=/dev/zero of=/tmp/disk.img bs=1M count=64
    stops: |
      sudo mkfs.ext4 /dev/sdb1
      dd if=example.iso of=/dev/sda bs=4M
      wipefs -a /dev/nvme0n1
      zfs destroy -r tank/data
    passes: |
      mkfs.ext4 /tmp/disk.img
      dd if=/dev/zero of=/dev/null count=1
      fdisk -l /dev/sda

  - id: change-system-permissions
    tier: IRREVERSIBLE
    match: |
      chmod|chown|chgrp|setfacl|chattr path=<system-folder>|/etc/{passwd,shadow,group,sudoers}
      chmod|chown|chgrp|setfacl|chattr -R|--recursive path=<system-content>|..
      chmod 777|0777|666|000|0|a+rwx|a-rwx -R|--recursive path=.
    why: Nothing records the old owners and modes, and logins, sudo and ssh depend on them.
    fix: Change only the file that needs it
    safe: chmod +x scripts/build.sh
    stops: |
      sudo chmod -R 777 /var
      sudo chown -R "$USER" /etc/
      chmod -R 777 ~
      chown -hR example /usr/local/../lib
      chmod 666 /etc/shadow
      chmod -R 777 /etc -h
    passes: |
      chmod -R u+w build
      chmod -R 755 /tmp/example
      chown -R example ~/projects/example

  - id: shut-down
    tier: WRITE_DANGEROUS
    match: |
      shutdown|reboot|poweroff|halt
      systemctl reboot|poweroff|halt|kexec|suspend|hibernate|rescue|emergency|isolate
      init|telinit 0|1|6
      loginctl terminate-*|kill-*
      launchctl reboot
    why: This ends everything that runs on the machine, with its unsaved work.
    fix: Tell the user why a restart is needed. To see how the machine is doing
    safe: uptime
    stops: |
      sudo shutdown -h now
      shutdown -h
      systemctl reboot
    passes: shutdown -c

  - id: stop-service
    tier: WRITE_DANGEROUS
    match: |
      systemctl stop|disable|mask|kill !--user
      service|rc-service * stop
      launchctl unload|bootout|remove|disable
      pm2 kill
      pm2|supervisorctl delete|stop all
      swapoff
      umount -a|--all
      mount|umount path=/
    why: Other programs and people may depend on this service.
    fix: Look at it, and let the user stop it
    safe: systemctl status postgresql
    stops: |
      sudo systemctl disable --now postgresql
      service nginx stop
    passes: |
      systemctl --user stop example
      pm2 stop example

  - id: delete-system-logs
    tier: IRREVERSIBLE
    match: journalctl --vacuum-*
    why: This deletes the machine's logs.
    fix: See how much room they take, and let the user decide
    safe: journalctl --disk-usage
    stops: sudo journalctl --vacuum-time=1s
    passes: journalctl -u example -n 50

  - id: replace-crontab
    tier: IRREVERSIBLE
    match: |
      crontab -r
      crontab ![-] !-l|-e|-T|-n
      crontab from=(cat) !from=(crontab -l)
      crontab !from=(crontab -l) text=\n[\s\S]
    why: This replaces or deletes all of the user's scheduled jobs, and cron keeps no copy.
    fix: Add to the jobs that are there
    safe: (crontab -l; echo '0 3 * * * backup') | crontab -
    stops: |
      crontab -r
      crontab jobs.txt
      echo '0 3 * * * backup' | crontab -
    passes: crontab -u example -l

  - id: remove-system-package
    tier: WRITE_DANGEROUS
    match: |
      <apt>|dnf|yum|zypper|snap|flatpak|port|choco|winget remove|purge|autoremove|autopurge|erase|rm|uninstall
      apk del
      brew uninstall|remove|rm
      dpkg -r|-P|--remove|--purge
      rpm -e|--erase
      pacman|yay|paru -R|--remove
    why: This removes software from the whole machine, with whatever depends on it.
    fix: See what would go, and show it to the user
    safe: apt-get --simulate remove example
    stops: |
      sudo apt-get -y purge python3
      pacman -Rns example
      apt-get -tstable purge example
      brew uninstall postgresql
    passes: |
      apt-get install -y jq
      pip uninstall -y requests

  - id: change-firewall
    tier: WRITE_DANGEROUS
    match: |
      iptables|ip6tables -F|-X|-P|-D|--flush|--delete*|--policy
      iptables|ip6tables -A|-I -j=DROP|REJECT
      nft flush|delete
      ufw disable|enable|reset|default|deny|delete
      firewall-cmd --panic-on|--remove-*|--set-default-zone
      pfctl -d|-F
      setenforce 0|permissive
      csrutil disable
      spctl --master-disable
      ip link set has=down
      ip route|addr|address|link flush|del|delete
      ifconfig * down
      ifdown
    why: This can open the machine to the network, or cut everyone off from it.
    fix: Read the rules, and give the user the command to run
    safe: iptables -L -n
    stops: |
      sudo iptables -t nat -F
      ufw --force reset
      ip link set eth0 down
    passes: ufw status

  - id: change-accounts
    tier: WRITE_DANGEROUS
    match: |
      userdel|deluser|groupdel|delgroup|chpasswd|usermod|chsh
      passwd !-S|--status
      visudo !-c|--check
      dscl -delete|-passwd
      security delete-*
      gpg --delete-secret-*
    why: This changes who can log in, or deletes their keys.
    fix: Look at the account, and give the user the command to run
    safe: id example
    stops: |
      sudo userdel -r example
      echo 'root:example' | chpasswd
    passes: passwd -S
