/**
 * Finds the records that are of one member. {@link io.starwright.warehouse.matching.Matcher} scores
 * pairs, and {@link io.starwright.warehouse.matching.Clusters} joins them. Nothing here is stored.
 */
package io.starwright.warehouse.matching;
