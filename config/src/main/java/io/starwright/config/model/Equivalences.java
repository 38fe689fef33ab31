package io.starwright.config.model;

import java.util.Map;

/**
 * Spellings that matching does not tell apart. Each map leads from a spelling to the one that it
 * stands for.
 *
 * @param words whole words, such as an abbreviation
 * @param letters parts of words
 */
public record Equivalences(Map<String, String> words, Map<String, String> letters) {

  public static final Equivalences NONE = new Equivalences(Map.of(), Map.of());
}
