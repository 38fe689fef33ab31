# shellcheck shell=sh disable=SC2154
# What the launchers of the archive and of a checkout share. Each sets these:
#   launcher  its own path
#   libexec   this folder
#   lib       the folder of jars
#   app       the folder for what is prepared for this machine

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || java=

# Java decodes arguments and file names by the locale, and the C locale knows only ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) export LC_ALL=C.UTF-8 ;;
esac

require_java() {
  if [ -z "$java" ] || ! "$java" -version 2>&1 | grep -qE 'version "(2[5-9]|[3-9][0-9])'; then
    echo "Starwright needs Java 25 or newer${java:+, which $java is not}. Install it, or set JAVA_HOME." >&2
    exit 2
  fi
}

# Java's caches hold for only one Java and one set of jars. Links to those, and Java's own time, say which.
is_prepared() {
  [ -f "$app/prepared" ] && [ "$app/java" -ef "$java" ] &&
    ! [ "$java" -nt "$app/prepared" ] && ! [ "$java" -ot "$app/prepared" ] &&
    [ "$app/lib/starwright-ops.jar" -ef "$lib/starwright-ops.jar" ]
}

# A rehearsal leaves a cache of loaded and linked classes, with which Java starts much sooner.
rehearse() {
  "$java" "@$libexec/java.options" -XX:AOTMode=record -XX:AOTConfiguration="$app/$1.notes" -cp "$app/starwright.jar" \
    io.starwright.ops.packaging.Rehearsal "$1" >/dev/null &&
    "$java" "@$libexec/java.options" -XX:AOTMode=create -XX:AOTConfiguration="$app/$1.notes" -XX:AOTCache="$app/$1.aot" \
      -cp "$app/starwright.jar" >/dev/null ||
    echo "There is no cache of classes, so commands will start more slowly."
  rm -f "$app/$1.notes"
}

prepare() {
  rm -rf "$app"
  mkdir -p "$app"
  "$java" -cp "$lib/*" io.starwright.ops.packaging.Assembly "$lib" "$app"
  rehearse load &
  rehearse brief
  wait
  ln -s "$(readlink -f "$java")" "$app/java"
  touch -r "$java" "$app/prepared"
}

# Runs a function in one process at a time, where the system has flock.
exclusively() {
  (
    exec 9>"$1"
    if command -v flock >/dev/null; then flock 9; fi
    "$2"
  ) >&2 </dev/null
}

# Java loads all of a cache before it starts. So a command that needs no engine, or that a server
# will run, takes the small one.
choose_cache() {
  case ${1:-} in
    '' | -* | check | query | explain | schema | users | completion) cache=brief ;;
    *) cache=load ;;
  esac
  project=.
  previous=
  for argument; do
    case $previous:$argument in
      --project:*) project=$argument ;;
      *:--project=*) project=${argument#*=} ;;
      *:--help) cache=brief ;;
    esac
    previous=$argument
  done
  case ${1:-} in
    plan | profile | docs | doctor) ;;
    *)
      for server in "$project"/.starwright*/server; do
        if [ -r "$server" ] && read -r process _ <"$server" && kill -0 "$process" 2>/dev/null; then cache=brief; fi
      done
      ;;
  esac
}

# Takes "prepared" or "plain", and then the command's arguments.
start() {
  manner=$1
  shift
  # In a process that ends with its command, the profiling for the optimizing compiler costs more than it gains.
  case ${1:-} in
    serve | demo) options= ;;
    *) options=-XX:TieredStopAtLevel=1 ;;
  esac
  if [ -t 2 ]; then terminal=true; else terminal=false; fi
  options="$options -Dstarwright.terminal=$terminal ${STARWRIGHT_OPTS:-}"
  if [ "$manner" = plain ]; then
    # shellcheck disable=SC2086
    exec "$java" "@$libexec/java.options" $options -cp "$lib/*" io.starwright.ops.Main "$@"
  fi
  choose_cache "$@"
  # shellcheck disable=SC2086
  exec "$java" "@$libexec/java.options" -XX:AOTCache="$app/$cache.aot" -Dstarwright.launcher="$launcher" \
    -Dstarwright.blankStore="$app/blank-store" $options -cp "$app/starwright.jar" io.starwright.ops.Main "$@"
}
