/** Carries blocks of rows through the steps of a network. Not public API. */
@NullMarked
package io.lanewise.engine;

import org.jspecify.annotations.NullMarked;
