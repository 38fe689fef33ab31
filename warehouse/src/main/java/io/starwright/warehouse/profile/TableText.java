package io.starwright.warehouse.profile;

import io.starwright.warehouse.input.Extract;
import java.util.List;

/**
 * All the columns and rows of a source table, as the text that a load would type.
 *
 * @param files their names, by their ids
 * @param headers each header that they have
 */
public record TableText(
    Extract.Table content, List<String> files, List<List<String>> headers, List<String> notes) {}
