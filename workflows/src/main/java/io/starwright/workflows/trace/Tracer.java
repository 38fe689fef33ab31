package io.starwright.workflows.trace;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.sql.Database;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Writes one load's trace, and passes its progress on. A trace that cannot be written never fails a
 * load.
 */
public final class Tracer implements Progress, AutoCloseable {
  private final PrintWriter events;
  private final CsvWriter rows;
  private final PrintWriter statements;
  private final Progress next;

  Tracer(Path eventFile, Path statementFile, Progress next) {
    this.events = open(eventFile);
    this.rows = CsvWriter.builder().bufferSize(0).build(events);
    this.statements = open(statementFile);
    this.next = next;
  }

  private static PrintWriter open(Path file) {
    try {
      return new PrintWriter(
          Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
    } catch (IOException noRoom) {
      return new PrintWriter(Writer.nullWriter());
    }
  }

  public synchronized void write(Trace.Event event, String id, String text) {
    rows.writeRecord(String.valueOf(System.currentTimeMillis()), event.name(), id, text);
    events.flush();
    statements.flush();
  }

  public void log(String text) {
    write(Trace.Event.LOG, "", text);
  }

  @Override
  public void step(String name) {
    statements.print("-- step: " + name + "\n\n");
    next.step(name);
  }

  @Override
  public void detail(String text) {
    log(text);
    next.detail(text);
  }

  @Override
  public void statement(Database.Executed statement) {
    statements.print(
        "-- " + statement.time().toMillis() + " ms\n" + statement.sql().strip() + ";\n\n");
    next.statement(statement);
  }

  @Override
  public void notice(String text) {
    log(text);
    next.notice(text);
  }

  @Override
  public void close() {
    events.close();
    statements.close();
  }
}
