/** The steps of a network, for code that imports, exports or stores one. */
@NullMarked
package io.lanewise.spi;

import org.jspecify.annotations.NullMarked;
