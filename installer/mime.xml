<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ldscope-snapshot">
    <comment>ldscope snapshot</comment>
    <sub-class-of type="application/zip"/>
    <icon name="ldscope"/>
    <glob pattern="*.ldsnap"/>
  </mime-type>
</mime-info>
