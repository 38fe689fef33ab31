package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where the star lives.
 *
 * @param memory what DuckDB may hold in memory before it spills to disk, such as {@code 4GB}
 * @param patience how long to wait for another program to let go of the file
 */
public record WarehouseSettings(Path file, String schema, String memory, Duration patience) {}
