from haptic_arcade.cli import main

main()
