package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A feed's rows as text: {@code _file, _shift, _ragged, _text} and a column {@code _t1...} for each
 * of its source fields.
 *
 * @param typed the text columns that a query wrote from typed values, so that they need no guessing
 * @param isEntered whether a person has typed them, who need not follow the source's conventions
 */
record TextRows(
    List<Chunk> chunks,
    Map<Integer, Extract.Punctuation> punctuations,
    List<LoadedFile> files,
    Set<String> typed,
    boolean isEntered) {

  /**
   * A query whose rows come in order, such that a row's line is its position plus its {@code
   * _shift}.
   *
   * @param file the file, if the rows are those of one regular file
   */
  record Chunk(
      String query, long rows, boolean mayHaveDecimalCommas, Part.@Nullable Regular file) {}

  static TextRows ofFiles(Extract extract) {
    Extract.Table table = extract.tables().get(0);
    List<Chunk> chunks = new ArrayList<>();
    for (Part part : table.parts()) {
      Collection<Extract.Punctuation> punctuation =
          part instanceof Part.Regular file
              ? List.of(requireNonNull(table.punctuation().get(file.fileId())))
              : table.punctuation().values();
      chunks.add(
          new Chunk(
              part.select(),
              part.rows(),
              punctuation.stream().anyMatch(kind -> kind != Extract.Punctuation.NO_COMMAS),
              part instanceof Part.Regular file ? file : null));
    }
    return new TextRows(chunks, table.punctuation(), extract.files(), Set.of(), false);
  }

  /** The rows of a work table, which follow no source's conventions. */
  static TextRows ofTable(Rows texts, Extract.Punctuation punctuation, Set<String> typed) {
    return new TextRows(
        List.of(
            new Chunk(
                "select 0 as _file, 0 as _shift, cast(null as varchar) as _ragged, cast(null as"
                    + " varchar) as _text, * from "
                    + texts,
                texts.count(),
                true,
                null)),
        Map.of(0, punctuation),
        List.of(),
        typed,
        true);
  }

  /** The same rows through a function of each query, which keeps their order. */
  TextRows through(UnaryOperator<String> change, Set<String> nowTyped) {
    return new TextRows(
        chunks.stream()
            .map(chunk -> new Chunk(change.apply(chunk.query()), chunk.rows(), true, chunk.file()))
            .toList(),
        punctuations,
        files,
        nowTyped,
        isEntered);
  }

  String all() {
    return unionAll(chunks.stream().map(Chunk::query).toList());
  }

  Extract.Punctuation punctuation(int file) {
    return punctuations.getOrDefault(file, Extract.Punctuation.NO_COMMAS);
  }

  String fileName(int id) {
    return files.stream()
        .filter(file -> file.id() == id)
        .map(LoadedFile::name)
        .findFirst()
        .orElseGet(() ->
            "The sql over "
                + files.stream().map(LoadedFile::name).limit(10).collect(joining(", ")));
  }
}
