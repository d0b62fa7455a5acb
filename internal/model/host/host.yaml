# What a pod's capabilities and host paths give of its node. Whatever is not listed as harmless may give the node.

capabilities:
  # These load code into the kernel, read its memory or the host's files, or mount the host's disks.
  giveNode: [ALL, BPF, DAC_READ_SEARCH, MAC_ADMIN, MAC_OVERRIDE, PERFMON, SYS_ADMIN, SYS_BOOT, SYS_MODULE, SYS_RAWIO]
  # SYS_PTRACE and CHECKPOINT_RESTORE reach the host's processes only beside hostPID, which gives the node by itself.
  harmless: [
    AUDIT_CONTROL, AUDIT_READ, AUDIT_WRITE, BLOCK_SUSPEND, CHECKPOINT_RESTORE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, IPC_LOCK,
    IPC_OWNER, KILL, LEASE, LINUX_IMMUTABLE, MKNOD, NET_ADMIN, NET_BIND_SERVICE, NET_BROADCAST, NET_RAW, SETFCAP, SETGID,
    SETPCAP, SETUID, SYSLOG, SYS_CHROOT, SYS_NICE, SYS_PACCT, SYS_PTRACE, SYS_RESOURCE, SYS_TIME, SYS_TTY_CONFIG, WAKE_ALARM,
  ]

# An entry covers what lies below it, and the longest entry decides. Write /run for /var/run.
paths:
  # These give the node even when read-only, and so does any folder above one. A socket works in a read-only mount too.
  giveNode:
    # The kubelet's credentials, the pods' volumes, and the control plane's keys and data.
    - /etc/kubernetes
    - /etc/rancher
    - /var/lib/etcd
    - /var/lib/kubelet
    - /var/lib/rancher
    # Container runtimes: their sockets, and their records of each container's variables.
    - /run/containerd
    - /run/cri-dockerd.sock
    - /run/crio
    - /run/docker.sock
    - /run/k3s
    - /var/lib/containerd
    - /var/lib/containers
    - /var/lib/docker
    # Other processes' variables and files, the host's service manager, and its logins.
    - /proc
    - /run/dbus
    - /run/systemd
    - /root
    - /home
  harmlessReadOnly:
    - /dev/kmsg
    - /etc/ca-certificates
    - /etc/group
    - /etc/hostname
    - /etc/hosts
    - /etc/localtime
    - /etc/lsb-release
    - /etc/machine-id
    - /etc/os-release
    - /etc/passwd
    - /etc/pki/ca-trust
    - /etc/pki/tls/certs
    - /etc/resolv.conf
    - /etc/ssl/certs
    - /etc/timezone
    - /lib/modules
    - /proc/cpuinfo
    - /proc/meminfo
    - /run/udev
    - /sys
    - /usr/lib/modules
    - /usr/lib/os-release
    - /usr/local/share/ca-certificates
    - /usr/share/ca-certificates
    - /usr/share/zoneinfo
    - /usr/src
    # /var/log as a whole is left out: cloud-init's log may hold the token with which the node joined.
    - /var/log/containers
    - /var/log/pods
  harmless:
    - /dev/fuse
    - /dev/net/tun
    - /dev/null
    - /dev/random
    - /dev/urandom
    - /run/datadog
    - /run/xtables.lock
    # Where provisioners of local volumes put them.
    - /mnt/disks
    - /mnt/fast-disks
    - /opt/local-path-provisioner
    - /tmp/hostpath-provisioner
    - /var/lib/rancher/k3s/storage
    - /var/local-path-provisioner
    - /var/openebs/local
    - /var/snap/microk8s/common/default-storage
