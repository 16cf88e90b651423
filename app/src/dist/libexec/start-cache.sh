# shellcheck shell=bash disable=SC2154 # The launcher sets home and java.
# use_start_cache adds the JVM's ahead-of-time cache (JEP 483) to the array java. If this user has
# no valid cache for these jars and this JVM, it creates one in the background for later commands.

use_start_cache() {
  local root=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/grotto/start
  local directory=$root$home
  local sources=("$home"/modules/*.jar "$home/bin/grotto" "$JAVA_HOME/release")
  if is_start_cache_current; then
    if [[ -f $directory/classes.aot ]]; then
      # The JVM opens the descriptor, so it runs the file that was validated.
      if { exec 198<"$directory/classes.aot"; } 2>/dev/null && is_start_cache_valid /dev/fd/198; then
        java+=(-XX:AOTCache=/dev/fd/198)
        return
      fi
    elif [[ -n $(find "$directory" -prune -mmin -10) ]]; then
      # Another command is creating it, or failed to. The next attempt is in ten minutes.
      return
    fi
  fi
  (umask 077 && mkdir -p "$directory") 2>/dev/null && [[ -O $directory ]] || return
  create_start_cache </dev/null &>/dev/null 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- &
  [[ ${GROTTO_START_CACHE:-} == wait ]] && wait $!
}

# An empty file has each source's modification time. Comparing them starts no process.
is_start_cache_current() {
  local source stamp
  for source in "${sources[@]}"; do
    stamp=$directory/${source##*/}
    [[ $source -nt $stamp || $source -ot $stamp ]] && return 1
  done
  return 0
}

# is_start_cache_valid FILE checks the owner, mode, key and checksum. Checksumming 40 MB is slow, so
# it is repeated only after a reboot or a change to the file's inode.
is_start_cache_valid() {
  local boot_id='' verified='' expected='' result
  { read -r boot_id </proc/sys/kernel/random/boot_id; read -r verified <"$directory/verified"; } 2>/dev/null
  result=$(find -L "$directory" "$1" -prune \
    \( ! -user "$EUID" -o -perm -020 -o -perm -002 \) -print \
    -o -type f -cnewer "$directory/verified" -exec echo changed \; 2>&1)
  [[ -z $result || $result == changed ]] || return 1
  [[ -z $result && $boot_id && $verified == "$boot_id $JAVA_HOME" ]] && return
  { read -r expected <"$directory/checksum"; } 2>/dev/null
  [[ $expected == "$(compute_start_cache_checksum "$1")" ]] || return 1
  { echo "$boot_id $JAVA_HOME" >"$directory/verified"; } 2>/dev/null
  return 0
}

compute_start_cache_checksum() {
  echo "$(cksum <"$1") $JAVA_HOME $home"
}

create_start_cache() {
  local source niceness=19
  [[ ${GROTTO_START_CACHE:-} == wait ]] && niceness=0
  umask 077
  cd "$directory" && [[ -O . ]] && chmod 700 . || return
  # The directory "work" is the lock. One that a killed process left expires.
  find work -prune -mmin +10 -exec rm -rf {} +
  mkdir work && cd work || return
  rm -f ../classes.aot ../checksum ../verified
  for source in "${sources[@]}"; do
    touch -r "$source" "${source##*/}" && mv "${source##*/}" ..
  done
  find "$root" -name classes.aot -mtime +30 -delete
  unset "${!GROTTO_@}"
  export XDG_CONFIG_HOME=$PWD XDG_CACHE_HOME=$PWD
  # The cache also holds the profiles (JEP 515) of the methods that the training run optimises.
  java+=(-XX:-BackgroundCompilation -XX:ActiveProcessorCount=2 -XX:CICompilerCount=3)
  java+=("@$home/libexec/short-run.args")
  nice -n "$niceness" "${java[@]}" -XX:AOTMode=record -XX:AOTConfiguration=recording \
    --module grotto.app/grotto.app.AotTrainingRun &&
    nice -n "$niceness" "${java[@]}" -XX:AOTMode=create -XX:AOTConfiguration=recording \
      -XX:AOTCache=classes.aot --module grotto.app/grotto.app.AotTrainingRun &&
    chmod 600 classes.aot && compute_start_cache_checksum classes.aot >checksum &&
    touch verified && mv checksum verified classes.aot ..
  cd .. && rm -rf work
}
