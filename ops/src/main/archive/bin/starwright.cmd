@echo off
rem Runs Starwright from the folder that its archive was unpacked to. It writes nothing there.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" --sun-misc-unsafe-memory-access=allow -XX:+UseCompactObjectHeaders -version >nul 2>&1
if not "%ERRORLEVEL%"=="0" (
  echo Starwright needs Java 25 or newer. Install it, or set JAVA_HOME. 1>&2
  exit /b 2
)

rem In a process that ends with its command, the profiling for the optimizing compiler costs more than it gains.
set "COMPILER=-XX:TieredStopAtLevel=1"
if "%~1"=="serve" set "COMPILER="
if "%~1"=="demo" set "COMPILER="

"%JAVA%" "@%~dp0..\libexec\java.options" %COMPILER% %STARWRIGHT_OPTS% -cp "%~dp0..\lib\*" io.starwright.ops.Main %*
exit /b %ERRORLEVEL%
