/**
 * What the star's tables and columns mean, and where their values come from, by the model alone.
 */
package io.starwright.warehouse.dictionary;
