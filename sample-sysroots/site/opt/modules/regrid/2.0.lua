prepend_path("PATH", "/opt/apps/regrid/2.0/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/regrid/2.0/lib")
