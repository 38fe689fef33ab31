package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a project is run, as opposed to what it loads.
 *
 * @param remindEvery how often an open task is mailed
 * @param escalateAfter the age at which an open task goes to the escalation audience
 * @param workflow the user's own BPMN file for a load
 * @param routes the user's own Camel routes, in YAML files
 * @param cluster null unless several servers share the project
 */
public record Operations(
    List<Schedule> schedules,
    ConsoleSettings console,
    Duration remindEvery,
    Duration escalateAfter,
    @Nullable Path workflow,
    List<Path> routes,
    @Nullable ClusterSettings cluster) {}
