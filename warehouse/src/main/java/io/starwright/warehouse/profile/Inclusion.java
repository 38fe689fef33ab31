package io.starwright.warehouse.profile;

import java.util.List;

/**
 * The values of some columns are keys of a table, all of them or most: a foreign key. They are
 * looked up in the whole of that table, even beside a sample.
 *
 * @param values how many different ones the columns have
 * @param orphanValues how many of those the other table lacks
 * @param orphans the most frequent of them, with their parts joined by a comma
 */
public record Inclusion(
    String table,
    List<String> columns,
    String parentTable,
    List<String> parentColumns,
    long values,
    long rows,
    long orphanValues,
    long orphanRows,
    List<Frequency> orphans) {}
