package io.starwright.routes.extract;

import io.starwright.config.model.SourceTable;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.FileSelection;
import io.starwright.routes.files.SourceFile;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.profile.TableText;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads every column of a table's files, by the way that a load's rows take. */
public final class WholeTable {
  private WholeTable() {}

  /**
   * Reads some files, and decodes those that need it into a scratch file.
   *
   * @param words the folded names that the model reads, which pick the header as in a load
   * @throws LoadFailure if a file is broken, or none names a column
   */
  public static TableText read(
      SourceTable table,
      List<CsvFile> files,
      Set<String> words,
      Path scratchFile,
      List<String> notes) {
    List<Header> headers = files.stream().map(file -> headerOf(file, words)).toList();
    Layout layout =
        Layout.ofAllColumns(
            table,
            headers.stream().flatMap(header -> header.names().stream()).toList(),
            List.of(),
            "the profile");
    try (Transfer transfer = new Transfer(layout, 0, "", scratchFile)) {
      for (int id = 0; id < files.size(); id++) {
        SourceFile file = new SourceFile(table.qualifiedName(), files.get(id).name(), "", 0, null);
        transfer.add(new FileSelection.Chosen(file, id, 0), files.get(id), headers.get(id));
      }
      for (Transfer.Item item : transfer.items()) {
        if (item.isRegular()) {
          item.passOn();
        } else {
          item.decode();
        }
      }
      return new TableText(
          transfer.finish(),
          files.stream().map(CsvFile::name).toList(),
          headers.stream().map(Header::names).distinct().toList(),
          Stream.concat(notes.stream(), repeatedNames(headers)).toList());
    }
  }

  private static Header headerOf(CsvFile file, Set<String> words) {
    if (!file.table().format().isSheet()) {
      return Header.find(file, Set.of());
    }
    Header named = words.isEmpty() ? null : Header.find(file, words);
    return named != null && named.names().stream().map(ColumnNames::fold).anyMatch(words::contains)
        ? named
        : Header.guess(file);
  }

  private static Stream<String> repeatedNames(List<Header> headers) {
    return headers.stream()
        .flatMap(header ->
            IntStream.range(0, header.width())
                .filter(i -> header.firstPosition(header.names().get(i)).orElse(i) < i)
                .mapToObj(header.names()::get))
        .filter(name -> !name.isEmpty())
        .distinct()
        .map(name -> "Two columns are named '" + name + "'. Only the first is profiled.");
  }
}
