#!/bin/sh
# Runs a command beside a one-node Slurm, as root:
#     unshare --net --uts --pid --kill-child --mount-proc with_slurm.sh COMMAND...
# The namespaces give it a loopback of its own, so nothing else can reach it and it needs no
# authentication, and they end its daemons with the command.
set -eu
PATH=$PATH:/usr/sbin:/sbin
if [ $$ != 1 ] || [ -n "$(ip -o address)" ]; then
    echo "$0 must run in new network and process namespaces" >&2
    exit 2
fi
ip link set lo up
# The resolver offers IPv4 only to a machine that has an address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost

state=$PWD/slurm
mkdir -p "$state/spool"
export SLURM_CONF="$state/slurm.conf"
cat > "$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1
PartitionName=lab Nodes=localhost Default=YES
END
slurmctld -D >/dev/null 2>&1 &
slurmd -D >/dev/null 2>&1 &

tries=0
until [ "$(timeout 2 sinfo --noheader --format=%T 2>/dev/null)" = idle ]; do
    [ $((tries += 1)) -le 60 ] || { cat "$state"/*.log >&2; exit 2; }
    sleep 1
done
"$@"
