from desktop_miner.cli.main import main

if __name__ == "__main__":
    main()
