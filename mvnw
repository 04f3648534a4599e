#!/bin/sh
# Runs the installed Maven if it is 3.8 or later, else a pinned one, downloaded once into
# ~/.m2/wrapper. MVNW_REPOURL names a Maven repository to take it from instead of Apache's archive.
set -eu

case $(mvn --batch-mode --version 2>/dev/null) in
  *"Apache Maven 3."[89].* | *"Apache Maven 3."[1-9][0-9].* | *"Apache Maven "[4-9].*)
    exec mvn "$@" ;;
esac

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "mvnw: $java not found. Install a JDK, 17 or later, or correct JAVA_HOME." >&2
  exit 1
fi
maven=$("$java" "$(dirname "$0")/.mvn/InstallMaven.java" "${MAVEN_USER_HOME:-$HOME/.m2}/wrapper")
exec "$maven/bin/mvn" "$@"
