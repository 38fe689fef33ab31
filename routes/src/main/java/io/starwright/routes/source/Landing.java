package io.starwright.routes.source;

import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.routes.files.Stillness;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * One load's fetching. Whatever a source is, its rows land as delimited text on the {@link Shelf},
 * so that all that follows, retry and replay included, is the same as for a file in a folder.
 */
public final class Landing implements AutoCloseable {
  /**
   * What fetching needs of its load.
   *
   * @param positions how far each reader has read a table; empty for one that must start afresh
   * @param appetites what is wanted of each table
   * @param routes calls one of the project's own routes, and gives its answer
   */
  public record Context(
      Project project,
      Instant asOf,
      boolean isPlan,
      Path scratch,
      Progress progress,
      Runnable requireNotCancelled,
      Function<SourceTable, List<Optional<Position>>> positions,
      Function<SourceTable, Appetite> appetites,
      CamelContext camel,
      Function<String, @Nullable Object> routes) {}

  private final Context context;
  private final Shelf shelf;
  private final LandingLog log;
  private final AtomicInteger scratchFiles = new AtomicInteger();
  private final Map<Place.Sftp, SftpFolder> servers = new ConcurrentHashMap<>();

  private final Map<SourceTable, List<String>> columns = new ConcurrentHashMap<>();

  public Landing(Context context, Shelf shelf) {
    this.context = context;
    this.shelf = shelf;
    this.log = new LandingLog(context.project());
  }

  /** Fetches the tables of one source. Other threads may be fetching other sources. */
  public Map<SourceTable, List<SourceFile>> fetch(List<SourceTable> tables) {
    Map<SourceTable, List<SourceFile>> files = new LinkedHashMap<>();
    if (tables.get(0).place() instanceof Place.Database database) {
      new DatabaseSource(context, retries(tables.get(0), database.link()), this::scratchFile)
          .read(tables)
          .forEach((table, extract) -> {
            columns.put(table, extract.columns());
            files.put(
                table, List.of(shelve(table, table.name(), extract.file(), extract.position())));
          });
    } else {
      tables.forEach(table -> {
        Appetite appetite = context.appetites().apply(table);
        files.put(
            table,
            offers(table).stream()
                .flatMap(offer -> identify(table, appetite, offer).stream())
                .toList());
      });
    }
    return files;
  }

  /**
   * Has the warehouse copy a table that it can see. This takes its connection, and so its thread.
   */
  public SourceFile snapshot(SourceTable table, Snapshots snapshots) {
    Place.Database place = (Place.Database) table.place();
    Retries retries = retries(table, place.link());
    try {
      List<SqlColumn> all = snapshots.columnsOf(place);
      columns.put(table, SqlColumn.namesOf(all));
      Optional<WatermarkWindow> window =
          place.capture() instanceof Place.Watermark watermark
              ? Optional.of(
                  new WatermarkWindow(
                      context,
                      retries,
                      table,
                      watermark,
                      SqlColumn.namesOf(all),
                      snapshots::nameInSql))
              : Optional.empty();
      Appetite appetite = context.appetites().apply(table);
      String where = window.map(WatermarkWindow::where).orElse("");
      Instant start = Instant.now();
      Snapshots.Snapshot snapshot =
          snapshots.take(
              place,
              all.stream()
                  .filter(column ->
                      appetite.names(column.name())
                          || window
                              .filter(marked -> marked.column().equals(column.name()))
                              .isPresent())
                  .toList(),
              where);
      context
          .progress()
          .detail(
              table.qualifiedName()
                  + ": Trino took a snapshot of "
                  + Words.counted(snapshot.rows(), "row")
                  + where);
      return new SourceFile(
          table.qualifiedName(),
          table.name(),
          snapshot.checksum(),
          snapshot.bytes(),
          window
              .map(marked -> marked.next(snapshots.highest(snapshot, marked.column()), start))
              .orElse(null));
    } catch (DatabaseFailure e) {
      throw retries.refusal(table.name() + ": " + e.getMessage());
    }
  }

  /**
   * All columns of a database table that has been fetched. Its file may have only those that are
   * read.
   */
  public Optional<List<String>> columnsOf(SourceTable table) {
    return Optional.ofNullable(columns.get(table));
  }

  private Retries retries(SourceTable table, Link link) {
    return new Retries(table.source(), link, context.progress(), context.requireNotCancelled());
  }

  private Path scratchFile() {
    return Disk.createFolder(context.scratch()).resolve("landed-" + scratchFiles.incrementAndGet());
  }

  private List<Offer> offers(SourceTable table) {
    if (table.place() instanceof Place.Sftp sftp) {
      return servers
          .computeIfAbsent(sftp, place -> new SftpFolder(place, retries(table, place.link())))
          .offers(table);
    }
    if (table.place() instanceof Place.Web web) {
      return new WebAddress(web, retries(table, web.link())).offers(table, scratchFile());
    }
    if (table.place() instanceof Place.Route route) {
      return new RouteAnswer(route, context.routes()).offers(table, scratchFile());
    }
    Stillness stillness = new Stillness();
    return FileFinder.find(table).stream().map(name -> local(table, name, stillness)).toList();
  }

  private static Offer local(SourceTable table, String name, Stillness stillness) {
    Path path = FileFinder.resolve(table, name);
    try {
      return stillness.await(path, table.delivery().settle())
          ? new Offer(name, Stillness.lastingStamp(path), _ -> path)
          : Offer.unfinished(name);
    } catch (IOException e) {
      throw new LoadFailure(name + " cannot be read: " + Failures.describe(e), e);
    }
  }

  private List<SourceFile> identify(SourceTable table, Appetite appetite, Offer offer) {
    if (offer.isUnfinished()) {
      return List.of(SourceFile.leftOut(table, offer.name()));
    }
    Optional<List<SourceFile>> known = log.find(table, appetite, offer);
    if (known.isEmpty()) {
      return land(table, appetite, offer);
    }
    known.get().forEach(file -> shelf.expectLater(file, () -> land(table, appetite, offer)));
    return known.get();
  }

  private List<SourceFile> land(SourceTable table, Appetite appetite, Offer offer) {
    context.requireNotCancelled().run();
    Path download = scratchFile();
    try {
      Path fetched = offer.fetch().to(download);
      String stamp = Stillness.stamp(fetched);
      Map<String, Path> texts =
          new Unpacking(table, appetite, this::scratchFile).run(offer.name(), fetched);
      if (!stamp.equals(Stillness.stamp(fetched))) {
        throw new LoadFailure(
            offer.name() + " changed while it was being read. Run the load again.");
      }
      List<SourceFile> files =
          texts.entrySet().stream()
              .map(text -> shelve(table, text.getKey(), text.getValue(), null))
              .toList();
      log.remember(table, appetite, offer, files);
      return files;
    } catch (IOException | UncheckedIOException e) {
      throw new LoadFailure(offer.name() + " cannot be read: " + Failures.describe(e), e);
    } finally {
      Disk.delete(download);
    }
  }

  private SourceFile shelve(
      SourceTable table, String name, Path text, @Nullable Position position) {
    SourceFile file =
        new SourceFile(
            table.qualifiedName(),
            name,
            Shelf.checksumOf(text, Long.MAX_VALUE),
            text.toFile().length(),
            position);
    shelf.expect(file, text);
    return file;
  }

  /** Notes what was found, for the next load. */
  public void save() {
    log.save();
  }

  @Override
  public void close() {
    servers.values().forEach(SftpFolder::close);
  }
}
