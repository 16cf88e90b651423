# shellcheck shell=bash disable=SC2154 # The launcher sets home, java and user_options.
# The JVM exits with 1 when it fails, but Grotto's code 1 means a false statement. Both functions
# start the application and report a failure of the JVM as code 3. See LauncherProtocol.java.

# exec_service ARGUMENTS replaces the launcher, so that a supervisor's PID is the JVM's.
exec_service() {
  local output
  if ! output=$("${java[@]}" "${user_options[@]}" -version 2>&1 </dev/null); then
    echo "grotto: the JVM cannot start: ${output//$'\n'/ }" >&2
    exit 3
  fi
  # No option disables the incubator warning, so stderr is restored once the JVM has started.
  exec "${java[@]}" --add-modules jdk.incubator.vector -Dgrotto.stderrDescriptor=199 \
    "${user_options[@]}" --module-path "$home/modules" --module grotto.app/grotto.app.Main "$@" \
    199>&2 2>/dev/null
}

# run_command ARGUMENTS runs the JVM as a child process, forwards signals and exits.
run_command() {
  local child='' signal='' status
  # A background process ignores SIGINT, so each termination signal is forwarded as SIGTERM.
  trap 'signal=HUP; kill $child 2>/dev/null' HUP
  trap 'signal=INT; kill $child 2>/dev/null' INT
  trap 'signal=TERM; kill $child 2>/dev/null' TERM
  trap 'kill -QUIT $child 2>/dev/null' QUIT
  "${java[@]}" -Dgrotto.launcherPid=$$ "${user_options[@]}" \
    --module grotto.app/grotto.app.Main "$@" <&0 &
  child=$!
  [[ -z $signal ]] || kill "$child"
  # A trap interrupts wait.
  while :; do
    wait "$child"
    status=$?
    kill -0 "$child" || break
  done 2>/dev/null
  if [[ $signal ]] && ((status > 128)); then
    trap - "$signal"
    kill -"$signal" $$
  fi
  case $status in
    0 | 2 | 3 | 129 | 130 | 143) exit "$status" ;;
    101) exit 1 ;;
    137) echo "grotto: the JVM was killed (SIGKILL); the machine may be out of memory" >&2 ;;
    *) echo "grotto: the JVM failed with exit status $status" >&2 ;;
  esac
  exit 3
}
