# Sourced by the other scripts. Exports JAVA_HOME as a HotSpot JDK of release 25 or later, or exits saying how to get one.

is_jdk_25() {
    [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
    # OpenJ9, the JVM of IBM Semeru, has this folder. The launcher's flags and the kernels are made for HotSpot.
    [ ! -d "$1/lib/j9vm" ] || return 1
    while IFS='=".-' read -r key _ major _; do
        if [ "$key" = JAVA_VERSION ]; then
            [ "$major" -ge 25 ] 2>/dev/null
            return
        fi
    done <"$1/release"
    return 1
}

find_jdk() {
    is_jdk_25 "${JAVA_HOME:-}" && return
    on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
    for JAVA_HOME in "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${CONDA_PREFIX:-}/lib/jvm" \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        is_jdk_25 "$JAVA_HOME" && return
    done
    echo "Onsager needs JDK 25 with the HotSpot JVM, not OpenJ9, and found none. Install one from https://adoptium.net," >&2
    echo "or with 'sdk install java 25-tem', and set JAVA_HOME to it if it is in an unusual place." >&2
    exit 2
}

find_jdk
export JAVA_HOME
