@echo off
rem Runs target\worldstore-cli.jar, and builds it first if it is missing or older than its sources.
rem WORLDSTORE_OPTS holds options for the JVM, such as -Xmx256m.
setlocal
for %%d in ("%~dp0..") do set "WORLDSTORE_ROOT=%%~fd"
set "JAR=%WORLDSTORE_ROOT%\target\worldstore-cli.jar"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"

if not exist "%JAR%" goto build
powershell -NoProfile -NonInteractive -Command "Set-Location -LiteralPath $env:WORLDSTORE_ROOT; $built = (Get-Item target\worldstore-cli.jar).LastWriteTimeUtc; if (@(Get-Item pom.xml) + @(Get-ChildItem -Recurse migrations, src\main) | Where-Object { $_.LastWriteTimeUtc -gt $built }) { exit 1 }" <nul
if not errorlevel 1 goto run

:build
echo worldstore: building "%JAR%" 1>&2
pushd "%WORLDSTORE_ROOT%"
if not exist target mkdir target
rem Only one process can hold the lock file open, so a second build at the same time fails early.
(call .\mvnw.cmd --batch-mode --quiet -Dquick package <nul 1>&2 && move /y target\quick\worldstore-cli.jar target >nul) 9>target\build.lock || goto failed
popd

:run
"%JAVA%" -XX:-UsePerfData %WORLDSTORE_OPTS% -jar "%JAR%" %*
exit /b %ERRORLEVEL%

:failed
popd
echo worldstore: the build failed, or another one is running 1>&2
exit /b 1
