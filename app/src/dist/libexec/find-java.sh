# shellcheck shell=bash
# find_java TOOL exports as JAVA_HOME a Java 25 or later that has bin/TOOL, or exits 3.
# It reads each candidate's release file, since starting a JVM is slow.

is_usable_java() {
  local line
  [[ -x $1/bin/$2 && -r $1/release ]] || return 1
  while IFS= read -r line; do
    [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return 0
  done <"$1/release"
  return 1
}

find_java() {
  local home
  is_usable_java "${JAVA_HOME:-}" "$1" && export JAVA_HOME && return
  home=$(type -P "$1") && home=$(readlink -f "$home")
  home=${home%/bin/*}
  # The one on the PATH, its siblings, then the standard directories.
  for home in "$home" "${home%/*}"/* /usr/lib/jvm/* /opt/java/* ~/.sdkman/candidates/java/* \
    ~/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    is_usable_java "$home" "$1" && export JAVA_HOME=$home && return
  done
  echo "grotto: no JDK 25 found; install one (https://adoptium.net, or 'sdk install java 25-tem')" \
    "and set JAVA_HOME to its directory" >&2
  exit 3
}
