package io.starwright.config.model;

import java.util.List;

/**
 * A named part of a project: what one of its files declares. Names are unique in the project, so a
 * fact can refer to the dimensions of any model.
 *
 * @param description empty if it has none
 * @param file its path from the project's folder, with {@code /} between the parts
 * @param dimensions the names of those that it declares, which need not be all that its facts use.
 *     Its facts' junk dimensions are among them
 */
public record Model(
    String name,
    String description,
    String file,
    List<String> sources,
    List<String> dimensions,
    List<String> facts,
    List<String> bridges,
    List<String> aggregates,
    List<String> controls) {}
