/** Which files a host library would open, one class for each kind of host. */
package ldscope.plugin;
