prepend_path("PATH", "/opt/apps/plot/6.6/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/plot/6.6/lib")
