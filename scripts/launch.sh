# Sourced by ./onsager and by the archive's bin/onsager, with $root set to the top folder and $scripts to this file's.

. "$scripts/find-jdk.sh"

wants_spark() {
    [ "${1:-}" = sweep ] || return 1
    for argument; do
        case $argument in --spark | --spark=*) return 0 ;; esac
    done
    return 1
}

# The JVM refuses to start with two collectors, so ours gives way to one that the user or the site has named.
names_a_collector() {
    for flag in ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${ONSAGER_JAVA_OPTS:-} ${_JAVA_OPTIONS:-}; do
        case $flag in -XX:+UseG1GC | -XX:+UseParallelGC | -XX:+UseZGC | -XX:+UseShenandoahGC) return 0 ;; esac
    done
    return 1
}

# launch JAR_FOLDER SHARING_FLAG ARGUMENT...: becomes the JVM. The flag says how it uses archived classes.
launch() {
    lib=$1
    sharing=$2
    shift 2
    # The JVM decodes arguments and file names by the locale.
    export LC_ALL=C.UTF-8
    # Huge pages make the first touch of memory much cheaper. The user's own setting comes later, and wins.
    export GLIBC_TUNABLES="glibc.malloc.hugetlb=1${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}"
    if wants_spark "$@"; then
        exec "$root/spark/submit" dev.onsager.cli.Main "$lib/*" "$@"
    fi
    # Java can tell a terminal only on standard input and output.
    terminal=false
    if [ -t 2 ] && [ "${TERM:-}" != dumb ]; then terminal=true; fi
    # ONSAGER_JAVA_OPTS is split into words, but a * in it matches no files.
    set -f
    collector=
    if names_a_collector; then collector=-XX:-UseSerialGC; fi
    # shellcheck disable=SC2086
    exec "$JAVA_HOME/bin/java" "@$scripts/jvm.options" "@$scripts/start.options" $collector \
        "$sharing" "-Donsager.terminal=$terminal" ${ONSAGER_JAVA_OPTS:-} \
        -cp "$lib/onsager-cli.jar" dev.onsager.cli.Main "$@"
}
