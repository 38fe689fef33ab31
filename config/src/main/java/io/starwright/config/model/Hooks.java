package io.starwright.config.model;

import java.util.List;

/**
 * SQL statements that run on the warehouse before a load reads anything, and after it is published.
 */
public record Hooks(List<Snippet> before, List<Snippet> after) {}
