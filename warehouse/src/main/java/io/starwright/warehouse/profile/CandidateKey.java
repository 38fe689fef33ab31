package io.starwright.warehouse.profile;

import java.util.List;

/**
 * Columns that tell a table's rows apart. It is judged on the whole table, even beside a sample.
 *
 * @param breakingRows those with no value, or with that of an earlier row; zero for a true key
 * @param mayBeChance whether columns with so many values would seldom repeat anyway
 */
public record CandidateKey(List<String> columns, long breakingRows, boolean mayBeChance) {}
