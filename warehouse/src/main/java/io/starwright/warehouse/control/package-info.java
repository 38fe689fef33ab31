/** Control totals: figures from outside the warehouse that its facts must agree with. */
package io.starwright.warehouse.control;
