"""What surrounds the pages: sidebar, status line, tray icon."""
