package io.starwright.workflows.trace;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project's folder of traces. They hold names, times and SQL, and no row of a source. */
public final class Traces {
  /** A load's statements take a hundred times the room of its steps. */
  private static final int LOADS_WITH_SQL = 100;

  private static final Pattern NAME = Pattern.compile("(\\d{1,9})\\.(csv|sql)");

  private final Path folder;

  public Traces(Project project) {
    this.folder = project.stateFolder().resolve("traces");
  }

  private Path events(int loadId) {
    return folder.resolve(loadId + ".csv");
  }

  private Path statements(int loadId) {
    return folder.resolve(loadId + ".sql");
  }

  private Path diagram(String version) {
    return folder.resolve(version + ".bpmn");
  }

  /** Begins the trace of an attempt at a load, in place of any earlier one's. */
  public Tracer begin(int loadId, String bpmn, Progress next) {
    String version = Checksums.of(bpmn);
    if (!Files.exists(diagram(version))) {
      Disk.write(diagram(version), bpmn);
    }
    Disk.delete(events(loadId));
    Disk.delete(statements(loadId));
    Tracer tracer = resume(loadId, next);
    tracer.write(Trace.Event.FLOW, version, "");
    return tracer;
  }

  /** Goes on with the trace of a load that has waited. */
  public Tracer resume(int loadId, Progress next) {
    Disk.createFolder(folder);
    return new Tracer(events(loadId), statements(loadId), next);
  }

  /**
   * Puts copies in the place of a load's files, so that a process which still has those open writes
   * to nothing.
   */
  public void reclaim(int loadId) {
    Stream.of(events(loadId), statements(loadId))
        .filter(Files::exists)
        .forEach(file -> Disk.write(file, out -> Files.copy(file, out)));
  }

  /** A load's trace; an empty one if none is kept. */
  public Trace read(Load load) {
    Trace.Builder trace = new Trace.Builder();
    try (CsvReader<CsvRecord> rows =
        CsvReader.builder()
            .missingFieldStrategy(FieldMismatchStrategy.SKIP)
            .extraFieldStrategy(FieldMismatchStrategy.SKIP)
            .ofCsvRecord(events(load.id()))) {
      for (CsvRecord row : rows) {
        trace.add(
            Instant.ofEpochMilli(Long.parseLong(row.getField(0))),
            Trace.Event.valueOf(row.getField(1)),
            row.getField(2),
            row.getField(3));
      }
    } catch (IOException | CsvParseException | IllegalArgumentException absentOrCutShort) {
      // What has been read so far stands.
    }
    return trace.build(load.status());
  }

  /** The BPMN that a load followed, if it is kept. */
  public Optional<String> bpmnOf(Trace trace) {
    return Optional.of(String.join("\n", Disk.lines(diagram(trace.flow()))))
        .filter(text -> !text.isEmpty());
  }

  /** The file of a load's statements, if it is kept. */
  public Optional<Path> statementsOf(int loadId) {
    return Optional.of(statements(loadId)).filter(Files::exists);
  }

  public void prune(int newestLoad, Duration kept) {
    long oldest = Instant.now().minus(kept).toEpochMilli();
    for (Path file : Disk.list(folder)) {
      Matcher name = NAME.matcher(file.getFileName().toString());
      if (name.matches()) {
        int age = newestLoad - Integer.parseInt(name.group(1));
        if ((name.group(2).equals("sql") && age >= LOADS_WITH_SQL)
            || (age > 0 && file.toFile().lastModified() < oldest)) {
          Disk.delete(file);
        }
      }
    }
  }
}
