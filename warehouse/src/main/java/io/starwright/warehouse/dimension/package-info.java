/**
 * Dimensions: natural keys, the observations of each member, and the versions derived from them.
 */
package io.starwright.warehouse.dimension;
