package io.starwright.warehouse.profile;

import io.starwright.config.model.SourceTable;
import java.util.List;
import java.util.Optional;

/**
 * What one source table holds.
 *
 * @param rows all that have as many fields as their header
 * @param profiledRows those that were measured; fewer than {@code rows} if they are a random sample
 * @param raggedRows those with more or fewer fields, which are in no other figure
 * @param headers each header that its files have
 * @param hierarchies chains of columns, in which each value has one value of the next column
 */
public record TableProfile(
    String name,
    List<String> files,
    long rows,
    boolean sampled,
    long profiledRows,
    long raggedRows,
    List<List<String>> headers,
    List<ColumnProfile> columns,
    List<CandidateKey> keys,
    List<Dependency> dependencies,
    List<List<String>> hierarchies,
    List<String> notes) {

  /** Its name within its source. */
  public String shortName() {
    return name.substring(name.indexOf('.') + 1);
  }

  public ColumnProfile column(String column) {
    return columns.stream().filter(found -> found.name().equals(column)).findFirst().orElseThrow();
  }

  /** The columns that tell apart the rows of each dated file, where later files list them again. */
  public Optional<List<String>> snapshotKey() {
    return keys.stream()
        .map(CandidateKey::columns)
        .filter(key -> key.size() == 2 && key.get(1).equals(SourceTable.FILE_TIME_COLUMN))
        .filter(key -> column(key.get(0)).distinct() <= 0.75 * profiledRows)
        .map(key -> key.subList(0, 1))
        .findFirst();
  }
}
