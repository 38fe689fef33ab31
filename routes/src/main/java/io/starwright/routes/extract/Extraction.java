package io.starwright.routes.extract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Input;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.FileSelection;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.warehouse.StarLoad;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.quality.SourceColumns;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One load's reading of its sources. */
public final class Extraction implements AutoCloseable {

  private final Project project;
  private final StarLoad star;
  private final Shelf shelf;
  private final Path scratch;
  private final Discovery discovery;
  private final Manifest manifest;

  private final Map<Intake, FileSelection> selections = new LinkedHashMap<>();
  private final Map<SourceFile, Header> headers = new HashMap<>();
  private final Map<SourceTable, Set<String>> words = new HashMap<>();
  private final List<Transfer> transfers = new ArrayList<>();

  public Extraction(
      Project project, StarLoad star, Shelf shelf, Path scratch, Discovery discovery) {
    this.project = project;
    this.star = star;
    this.shelf = shelf;
    this.scratch = scratch;
    this.discovery = discovery;
    this.manifest = discovery.manifest();
    for (Feed feed : Feeds.allOf(project)) {
      feed.input()
          .tables()
          .forEach(table ->
              feed.words()
                  .forEach(word ->
                      words
                          .computeIfAbsent(table, key -> new HashSet<>())
                          .add(ColumnNames.fold(word))));
    }
  }

  public Discovery discovery() {
    return discovery;
  }

  /** Decides which files each feed reads, and returns all that the load has found. */
  public Manifest select() {
    for (Intake intake : star.intakes()) {
      Feed feed = intake.feed();
      List<SourceFile> found =
          feed.input().tables().stream().flatMap(table -> filesOf(table).stream()).toList();
      // An extract that lacks a part would pass for one whose members are gone.
      if (!found.isEmpty()
          && !(feed.reading() == Feed.Reading.WHOLE
              && feed.input().tables().stream()
                  .anyMatch(table -> listed(table).stream().anyMatch(SourceFile::isLeftOut)))) {
        selections.put(
            intake,
            FileSelection.of(
                found,
                new FileSelection.Context(
                    feed,
                    intake.signature(),
                    intake.history(),
                    star.files(),
                    shelf,
                    this::keep,
                    this::hasRows)));
      }
    }
    compareColumns();
    return manifest;
  }

  private void compareColumns() {
    SourceColumns known = star.sourceColumns();
    discovery
        .tables()
        .forEach(table ->
            discovery
                .fetchedColumns(table)
                .ifPresent(columns -> known.observe(table, "", columns)));
    Set<SourceFile> news = new LinkedHashSet<>();
    Set<SourceFile> old = new HashSet<>();
    selections.forEach((intake, selection) -> {
      Set<List<Object>> loaded =
          selection.files().isEmpty()
              ? Set.of()
              : intake.history().stream().map(LoadedFile::content).collect(toSet());
      selection
          .files()
          .forEach(chosen -> (loaded.contains(chosen.content()) ? old : news).add(chosen.file()));
    });
    news.removeAll(old);
    for (SourceFile file : news) {
      SourceTable table = tableOf(file);
      // Where each row names its own values, a file with no row has no columns to speak of.
      boolean hasHeader =
          !(table.format() instanceof FileFormat.Json || table.format() instanceof FileFormat.Xml);
      if (!(table.place() instanceof Place.Database) && (hasHeader || hasRows(file))) {
        known.observe(table, ", as of " + file.name(), header(file).names());
      }
    }
    known.save();
  }

  private List<SourceFile> filesOf(SourceTable table) {
    return listed(table).stream().filter(file -> !file.isLeftOut()).toList();
  }

  private List<SourceFile> listed(SourceTable table) {
    return requireNonNull(manifest.found().get(table.qualifiedName()));
  }

  private void keep(SourceFile file) {
    if (file.isSnapshot()) {
      discovery.snapshotOf(tableOf(file), file);
    } else {
      shelf.keep(tableOf(file), file);
    }
    manifest.read().add(file.checksum());
  }

  private boolean hasRows(SourceFile file) {
    AtomicBoolean found = new AtomicBoolean();
    csv(file)
        .forEachRow(
            header(file),
            (line, values) -> {
              found.set(true);
              return false;
            });
    return found.get();
  }

  public List<Shipment> shipments() {
    List<Shipment> shipments = new ArrayList<>();
    selections.forEach((intake, selection) -> {
      if (!selection.files().isEmpty()) {
        FileSelection.Chosen first = selection.files().get(0);
        shipments.add(
            first.file().isSnapshot() ? inPlace(intake, first) : shipment(intake, selection));
      }
    });
    for (SourceTable table : discovery.tables()) {
      List<SourceFile> read =
          filesOf(table).stream()
              .filter(file -> manifest.read().contains(file.checksum()))
              .toList();
      if (table.delivery().staging() == Delivery.Staging.PERSISTENT && !read.isEmpty()) {
        List<FileSelection.Chosen> files =
            IntStream.range(0, read.size())
                .mapToObj(i -> new FileSelection.Chosen(read.get(i), i, 0))
                .toList();
        Layout layout =
            Layout.ofAllColumns(table, columnsOf(files), List.of(), table.stagingTable());
        shipments.add(
            Shipment.of(
                table.stagingTable(),
                List.of(transfer(layout, files, "")),
                (rows, readings) -> star.keepStaged(rows.get(0), readings)));
      }
    }
    return shipments;
  }

  private Shipment inPlace(Intake intake, FileSelection.Chosen chosen) {
    SourceFile file = chosen.file();
    SourceTable table = tableOf(file);
    Snapshots.Snapshot snapshot = discovery.snapshotOf(table, file);
    Layout layout = Layout.ofFields(table, intake.feed());
    // The snapshot has only the columns that are read, and a message wants them all.
    discovery
        .fetchedColumns(table)
        .ifPresent(all -> layout.locate(csv(file), new Header(',', 1, all)));
    List<SqlColumn> columns =
        layout.locate(csv(file), new Header(',', 1, SqlColumn.namesOf(snapshot.columns()))).stream()
            .map(value -> snapshot.columns().get(((Part.Value.At) value).position()))
            .toList();
    LoadedFile reading = chosen.asRead(star.load().id(), intake.signature(), snapshot.rows());
    return new Shipment(
        List.of(),
        () -> {
          intake.stage(snapshot, columns, reading);
          return String.format(
              Locale.ROOT, "%s: %,d rows, read in place", intake.tally().label(), snapshot.rows());
        });
  }

  private Shipment shipment(Intake intake, FileSelection selection) {
    Feed feed = intake.feed();
    String signature = intake.signature();
    List<Transfer> parts = new ArrayList<>();
    List<LoadedFile> tooOld = tooOldToReadAgain(intake, selection);
    Set<Integer> skipped = tooOld.stream().map(LoadedFile::id).collect(toSet());
    for (SourceTable table : feed.input().tables()) {
      List<FileSelection.Chosen> files =
          selection.files().stream()
              .filter(chosen ->
                  chosen.file().sourceTable().equals(table.qualifiedName())
                      && !skipped.contains(chosen.id()))
              .toList();
      Layout layout =
          feed.input() instanceof Input.Query query
              ? Layout.ofAllColumns(
                  table,
                  files.isEmpty() ? guessColumns(table, query, feed, selection) : columnsOf(files),
                  feed.words(),
                  feed.table())
              : Layout.ofFields(table, feed);
      parts.add(transfer(layout, files, signature));
    }
    List<LoadedFile> unread =
        Stream.concat(selection.superseded().stream(), tooOld.stream())
            .map(file -> file.inLoad(star.load().id()).withSignature(signature))
            .toList();
    return Shipment.of(
        intake.tally().label(),
        parts,
        (rows, readings) ->
            intake.stage(new Extract(rows, readings, unread, selection.replaced())));
  }

  /**
   * A loaded file from before the source had a column stays as it was loaded, provided that another
   * file has the column.
   */
  private List<LoadedFile> tooOldToReadAgain(Intake intake, FileSelection selection) {
    Feed feed = intake.feed();
    if (feed.reading() == Feed.Reading.WHOLE) {
      return List.of();
    }
    Layout layout = Layout.ofFields(feed.input().tables().get(0), feed);
    Set<List<Object>> lacking =
        selection.files().stream()
            .filter(chosen -> !layout.lacking(csv(chosen.file()), header(chosen.file())).isEmpty())
            .map(FileSelection.Chosen::content)
            .collect(toSet());
    List<LoadedFile> tooOld =
        lacking.isEmpty() || lacking.size() == selection.files().size()
            ? List.of()
            : intake.history().stream().filter(file -> lacking.contains(file.content())).toList();
    if (!tooOld.isEmpty()) {
      star.findings()
          .note(
              feed.table()
                  + ": "
                  + tooOld.size()
                  + " of the loaded files, such as "
                  + tooOld.get(0).name()
                  + ", lack a column that is now read, so their rows stay as they are");
    }
    return tooOld;
  }

  /**
   * An optional table with no file has no header, so it gets the columns that the query seems to
   * ask of it.
   */
  private List<String> guessColumns(
      SourceTable table, Input.Query query, Feed feed, FileSelection selection) {
    Set<String> elsewhere =
        columnsOf(selection.files()).stream().map(ColumnNames::fold).collect(toSet());
    return Stream.concat(
            new SqlWords(query.query().sql()).columnsOf(table).stream(),
            feed.words().stream().filter(word -> !elsewhere.contains(ColumnNames.fold(word))))
        .toList();
  }

  private List<String> columnsOf(List<FileSelection.Chosen> files) {
    return files.stream()
        .flatMap(chosen -> header(chosen.file()).names().stream())
        .distinct()
        .toList();
  }

  private Transfer transfer(Layout layout, List<FileSelection.Chosen> files, String signature) {
    Transfer transfer =
        new Transfer(
            layout,
            star.load().id(),
            signature,
            Disk.createFolder(scratch).resolve("decoded-" + transfers.size() + ".csv"));
    transfers.add(transfer);
    files.forEach(chosen -> transfer.add(chosen, csv(chosen.file()), header(chosen.file())));
    return transfer;
  }

  private Header header(SourceFile file) {
    return headers.computeIfAbsent(
        file, key -> Header.find(csv(file), requireNonNull(words.get(tableOf(file)))));
  }

  private CsvFile csv(SourceFile file) {
    return new CsvFile(tableOf(file), file.name(), shelf.readablePathOf(file));
  }

  private SourceTable tableOf(SourceFile file) {
    return project.tables().stream()
        .filter(table -> table.qualifiedName().equals(file.sourceTable()))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    try (discovery) {
      transfers.forEach(Transfer::close);
    } finally {
      shelf.finishCopies();
    }
  }
}
