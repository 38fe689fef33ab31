package io.starwright.ops.bench;

import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * One whole process, from its start to its exit.
 *
 * @param peakMegabytes its largest resident size; zero where the system does not tell
 */
record Measurement(double seconds, long peakMegabytes) {

  static Measurement of(ProcessBuilder command, Path log) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long peak = 0;
    // The system keeps the peak, so looking seldom loses little, and takes no core from what is
    // timed.
    while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakKilobytes(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new LoadFailure(
          String.join(" ", command.command())
              + " ended with status "
              + process.exitValue()
              + ":\n"
              + Files.readString(log));
    }
    return new Measurement(seconds, peak / 1024);
  }

  private static long peakKilobytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .findFirst()
          .orElse(0);
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }

  static double medianSeconds(List<Measurement> runs) {
    double[] sorted = runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
