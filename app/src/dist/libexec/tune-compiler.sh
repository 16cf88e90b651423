# shellcheck shell=bash disable=SC2154 # The launcher sets home and all_user_options.
# tune_compiler ARGUMENTS adds to the array java the argument files that suit a command.

tune_compiler() {
  local argument input=circuit_final.zkey bytes=0 processors limited_classes='' young=32m
  [[ ${1:-} == groth16 ]] && shift
  case "${1:-} ${2:-}" in
    verify\ * | g16v\ *) java+=(-XX:TieredStopAtLevel=1) && return ;;
    witness\ * | wc\ * | 'wtns calculate') tune_for_witness "$@" && return ;;
    prove\ * | g16p\ *) limited_classes='*' ;;
    fullprove\ * | g16f\ *) limited_classes='grotto.backend.*' ;;
    check\ * | test-setup\ *) input='' ;;
    demo\ * | prove-batch\ * | 'filecoin prove' | 'filecoin test-setup') input='' && set -- ;;
    ceremony\ * | setup\ * | 'zkey new' | 'zkey contribute' | 'zkey beacon' | 'zkey verify' | \
      powersoftau\ * | g16s\ * | pt2\ * | zk[nbcv]\ * | zkv[ri]\ *) input='' && set -- ;;
    *) return ;;
  esac
  for argument; do
    [[ ($limited_classes && $argument == *.zkey) || $argument == *.r1cs ]] && input=$argument
  done
  [[ -f $input && -r $input ]] && bytes=$(wc -c <"$input")
  java+=("@$home/libexec/short-run.args")
  # C2 does not amortize on an input below 6 MiB.
  ((bytes > 0 && bytes < 6 << 20)) && java+=(-XX:TieredStopAtLevel=1 -Xmn32m) && return

  processors=$(nproc 2>/dev/null || echo 1)
  ((processors < 4)) && java+=(-XX:CICompilerCount=3)
  ((processors < 8)) && java+=("@$home/libexec/few-processors.args")
  [[ $limited_classes ]] || return
  ((bytes > 0 && bytes < 144 << 20)) &&
    java+=("-XX:CompileCommand=MaxNodeLimit,$limited_classes::*,1000" "@$home/libexec/medium-key.args")
  # Many threads contend on profiling counters, which replayed profiles make unnecessary.
  ((processors >= 8)) && java+=(-XX:+AOTReplayTraining)
  # The young generation holds each thread's scratch memory, and must be smaller than the heap.
  ((processors >= 8 && bytes >= 400 << 20)) && [[ ! $all_user_options =~ -Xmx|MaxHeap|MaxRAM ]] && young=96m
  [[ $limited_classes == '*' ]] && java+=("-Xmn$young")
}

# The limb arithmetic needs the inlining that short-run.args limits.
tune_for_witness() {
  local argument generator=circuit.wasm
  for argument; do
    [[ $argument == *.wasm ]] && generator=$argument
  done
  [[ -f $generator && -r $generator ]] && (($(wc -c <"$generator") < 6 << 20)) && java+=(-XX:TieredStopAtLevel=1)
  return 0
}
