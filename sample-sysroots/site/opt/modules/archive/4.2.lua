prepend_path("PATH", "/opt/apps/archive/4.2/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/archive/4.2/lib")
