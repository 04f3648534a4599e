@echo off
rem Runs the installed Maven if it is 3.8 or later, else a pinned one, downloaded once into
rem .m2\wrapper. MVNW_REPOURL names a Maven repository to take it from instead of Apache's archive.
setlocal

set "MVN=mvn"
call mvn --batch-mode --version 2>nul | findstr /r /c:"Apache Maven 3\.[89]\." /c:"Apache Maven 3\.[1-9][0-9]\." /c:"Apache Maven [4-9]\." >nul
if not errorlevel 1 goto run

set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
if not defined MAVEN_USER_HOME set "MAVEN_USER_HOME=%USERPROFILE%\.m2"
set "MVN="
for /f "usebackq delims=" %%d in (`call "%JAVA%" "%~dp0.mvn\InstallMaven.java" "%MAVEN_USER_HOME%\wrapper"`) do set "MVN=%%d\bin\mvn.cmd"
if not defined MVN exit /b 1

:run
rem Not "call", which would expand the arguments a second time.
"%MVN%" %*
