/** What a changed star sets off outside its warehouse: exports, requests and commands. */
package io.starwright.routes.downstream;
