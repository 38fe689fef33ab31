/** Queries over a fact and the dimensions behind it. */
package io.starwright.warehouse.star;
