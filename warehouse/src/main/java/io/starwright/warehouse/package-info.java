/** The warehouse, and the steps of a load as the rest of the product calls them. */
package io.starwright.warehouse;
