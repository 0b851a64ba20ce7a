<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-01T04:59:50.558550+00:00 by Eclipse SUMO sumo 1.29.0
<sumoConfiguration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/sumoConfiguration.xsd">

    <input>
        <net-file value="road.net.xml"/>
        <route-files value="road.rou.xml"/>
    </input>

    <output>
        <fcd-output value="road.fcd.xml"/>
    </output>

    <time>
        <end value="60"/>
    </time>

    <report>
        <no-step-log value="true"/>
    </report>

</sumoConfiguration>
-->

<fcd-export xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/fcd_file.xsd">
    <timestep time="0.00">
        <vehicle id="east.0" x="5.22" y="-4.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.80" pos="5.10" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="994.30" y="30.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.15" pos="5.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="1.00">
        <vehicle id="east.0" x="36.16" y="-3.86" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.95" pos="36.05" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="967.32" y="29.99" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.99" pos="32.09" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="2.00">
        <vehicle id="east.0" x="67.25" y="-3.05" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.11" pos="67.16" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="940.11" y="29.29" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.22" pos="59.31" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="3.00">
        <vehicle id="east.0" x="98.53" y="-2.24" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.29" pos="98.45" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="5.14" y="-1.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.31" pos="5.10" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="912.03" y="28.55" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.09" pos="87.40" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="994.38" y="27.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.48" pos="5.10" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="4.00">
        <vehicle id="east.0" x="129.31" y="-1.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.78" pos="129.23" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="35.18" y="-0.68" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.05" pos="35.15" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="884.53" y="27.84" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.51" pos="114.91" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="961.92" y="26.65" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.48" pos="37.58" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="5.00">
        <vehicle id="east.0" x="160.09" y="-0.63" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.79" pos="160.02" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="64.32" y="0.07" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.15" pos="64.31" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="857.15" y="27.13" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.38" pos="142.30" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="929.85" y="25.82" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.08" pos="69.65" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="6.00">
        <vehicle id="east.0" x="191.37" y="0.18" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.29" pos="191.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="94.48" y="0.86" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.16" pos="94.47" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="5.22" y="-4.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.91" pos="5.10" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="829.07" y="26.39" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.09" pos="170.39" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="898.30" y="24.99" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.56" pos="101.22" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="994.30" y="30.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.93" pos="5.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="7.00">
        <vehicle id="east.0" x="222.30" y="0.99" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.94" pos="222.25" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="124.04" y="1.63" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.57" pos="124.04" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="35.60" y="-3.88" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.40" pos="35.50" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="801.90" y="25.69" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.18" pos="197.57" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="866.68" y="24.17" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.63" pos="132.84" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="969.70" y="30.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.61" pos="29.71" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="8.00">
        <vehicle id="east.0" x="253.65" y="1.80" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.36" pos="253.61" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="154.04" y="2.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.01" pos="154.06" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="65.87" y="-3.09" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.28" pos="65.77" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="774.47" y="24.97" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.44" pos="225.01" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="835.10" y="23.35" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.59" pos="164.44" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="945.75" y="29.43" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.96" pos="53.67" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="9.00">
        <vehicle id="east.0" x="284.76" y="2.61" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.12" pos="284.74" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="183.84" y="3.19" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.81" pos="183.87" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="96.15" y="-2.30" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.29" pos="96.06" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="5.14" y="-1.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.37" pos="5.10" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="746.33" y="24.24" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.14" pos="253.15" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="803.86" y="22.54" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.25" pos="195.69" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="921.70" y="28.81" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.06" pos="77.72" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="994.38" y="27.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.58" pos="5.10" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="10.00">
        <vehicle id="east.0" x="315.36" y="3.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.61" pos="315.34" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="212.98" y="3.95" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.15" pos="213.01" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="125.78" y="-1.53" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.64" pos="125.70" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="35.67" y="-0.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.54" pos="35.64" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="718.80" y="23.52" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.54" pos="280.69" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="771.78" y="21.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.09" pos="227.78" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="897.37" y="28.17" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.34" pos="102.07" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="968.82" y="26.83" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.57" pos="30.67" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="11.00">
        <vehicle id="east.0" x="346.42" y="4.22" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.07" pos="346.42" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="242.16" y="4.71" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.19" pos="242.20" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="155.40" y="-0.76" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.64" pos="155.34" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="65.92" y="0.12" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.26" pos="65.90" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="691.40" y="22.81" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.41" pos="308.11" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="739.41" y="20.86" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.38" pos="260.16" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="872.79" y="27.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.59" pos="126.65" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="943.13" y="26.16" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.70" pos="56.37" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="12.00">
        <vehicle id="east.0" x="377.51" y="5.03" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.10" pos="377.51" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="271.42" y="5.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.27" pos="271.47" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="185.83" y="0.04" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.44" pos="185.77" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="97.08" y="0.93" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.18" pos="97.08" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="5.22" y="-4.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.14" pos="5.10" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="663.34" y="22.08" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.07" pos="336.18" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="707.52" y="20.03" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.90" pos="292.05" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="849.01" y="26.91" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.79" pos="150.44" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="917.57" y="25.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.57" pos="81.94" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="994.30" y="30.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.71" pos="5.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="13.00">
        <vehicle id="east.0" x="408.38" y="5.83" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.88" pos="408.40" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="301.27" y="6.24" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="301.34" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="216.61" y="0.84" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.79" pos="216.56" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="127.88" y="1.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.81" pos="127.88" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="32.80" y="-3.95" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.59" pos="32.69" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="635.61" y="21.36" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.73" pos="363.91" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="675.43" y="19.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.11" pos="324.16" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="824.97" y="26.29" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.04" pos="174.49" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="892.06" y="24.83" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.51" pos="107.45" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="968.66" y="30.03" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.65" pos="30.75" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="14.00">
        <vehicle id="east.0" x="439.33" y="6.64" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.96" pos="439.36" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="330.75" y="7.01" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.49" pos="330.82" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="246.26" y="1.61" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.66" pos="246.22" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="159.20" y="2.54" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.33" pos="159.21" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="60.85" y="-3.22" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.06" pos="60.75" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="608.14" y="20.64" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.48" pos="391.39" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="643.56" y="18.36" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.88" pos="356.04" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="800.45" y="25.65" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.53" pos="199.02" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="866.38" y="24.16" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.69" pos="133.15" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="943.79" y="29.38" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.88" pos="55.63" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="15.00">
        <vehicle id="east.0" x="470.18" y="7.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.86" pos="470.22" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="360.06" y="7.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.32" pos="360.14" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="277.15" y="2.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.91" pos="277.13" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="189.73" y="3.34" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.54" pos="189.75" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="88.41" y="-2.50" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.57" pos="88.32" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="5.14" y="-1.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.72" pos="5.10" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="581.22" y="19.94" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.93" pos="418.32" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="611.54" y="17.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.03" pos="388.07" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="776.60" y="25.03" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.86" pos="222.88" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="840.50" y="23.49" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.89" pos="159.04" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="919.24" y="28.74" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.55" pos="80.18" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="994.38" y="27.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.79" pos="5.10" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="16.00">
        <vehicle id="east.0" x="501.90" y="8.27" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.74" pos="501.96" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="389.88" y="8.55" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.84" pos="389.98" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="307.65" y="3.21" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.51" pos="307.64" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="220.10" y="4.13" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.39" pos="220.14" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="115.54" y="-1.79" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.13" pos="115.46" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="37.21" y="-0.63" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.08" pos="37.18" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="553.60" y="19.22" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.63" pos="445.95" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="580.13" y="16.71" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.42" pos="419.49" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="752.39" y="24.40" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.22" pos="247.10" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="814.60" y="22.82" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.90" pos="184.94" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="893.85" y="28.08" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.40" pos="105.58" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="963.72" y="26.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.67" pos="35.77" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="17.00">
        <vehicle id="east.0" x="533.34" y="9.09" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.44" pos="533.40" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="418.92" y="9.31" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.04" pos="419.02" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="337.32" y="3.98" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.68" pos="337.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="250.30" y="4.92" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.21" pos="250.34" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="143.48" y="-1.07" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.95" pos="143.41" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="68.91" y="0.19" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.71" pos="68.89" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="525.50" y="18.49" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.11" pos="474.06" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="548.57" y="15.89" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.57" pos="451.06" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="727.86" y="23.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.54" pos="271.64" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="788.32" y="22.13" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.29" pos="211.23" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="869.15" y="27.44" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.71" pos="130.30" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="934.18" y="25.93" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.55" pos="65.32" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="18.00">
        <vehicle id="east.0" x="564.37" y="9.89" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.04" pos="564.44" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="448.66" y="10.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.76" pos="448.78" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="368.13" y="4.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.82" pos="368.13" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="281.04" y="5.72" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.75" pos="281.09" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="170.72" y="-0.36" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.25" pos="170.66" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="101.13" y="1.03" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.24" pos="101.13" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="5.22" y="-4.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.41" pos="5.10" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="497.57" y="17.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.94" pos="502.00" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="516.34" y="15.05" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.24" pos="483.30" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="704.18" y="23.14" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.69" pos="295.32" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="761.94" y="21.44" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.40" pos="237.63" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="843.49" y="26.77" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.67" pos="155.96" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="903.70" y="25.14" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.50" pos="95.82" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="994.30" y="30.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="33.69" pos="5.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="19.00">
        <vehicle id="east.0" x="596.09" y="10.72" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.73" pos="596.17" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="478.36" y="10.86" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.71" pos="478.49" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="398.28" y="5.57" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.16" pos="398.29" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="311.24" y="6.50" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.21" pos="311.31" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="198.36" y="0.36" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.65" pos="198.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="133.45" y="1.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.33" pos="133.46" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="35.34" y="-3.88" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.14" pos="35.24" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="470.32" y="17.05" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.26" pos="529.26" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="484.08" y="14.21" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.27" pos="515.58" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="679.69" y="22.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.50" pos="319.82" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="735.82" y="20.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.13" pos="263.75" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="817.96" y="26.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.54" pos="181.50" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="873.65" y="24.35" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.05" pos="125.87" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="960.79" y="29.82" angle="268.51" type="DEFAULT_VEHTYPE" speed="33.52" pos="38.62" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="20.00">
        <vehicle id="east.0" x="627.45" y="11.54" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.37" pos="627.55" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="508.03" y="11.63" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.67" pos="508.16" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="428.85" y="6.37" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.58" pos="428.87" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="341.40" y="7.29" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.17" pos="341.48" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="226.11" y="1.09" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.76" pos="226.07" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="165.56" y="2.71" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.12" pos="165.58" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="66.16" y="-3.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.83" pos="66.07" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="442.72" y="16.33" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.61" pos="556.87" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="451.77" y="13.37" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.32" pos="547.90" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="656.02" y="21.89" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.68" pos="343.50" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="710.30" y="20.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.53" pos="289.28" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="792.60" y="25.44" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.36" pos="206.87" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="843.37" y="23.56" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.29" pos="156.16" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="927.40" y="28.96" angle="268.51" type="DEFAULT_VEHTYPE" speed="33.40" pos="72.02" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="21.00">
        <vehicle id="east.0" x="658.83" y="12.35" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.39" pos="658.93" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="538.26" y="12.42" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.24" pos="538.40" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="459.32" y="7.16" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.49" pos="459.36" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="372.60" y="8.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.21" pos="372.68" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="253.76" y="1.81" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.66" pos="253.72" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="197.52" y="3.54" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.97" pos="197.55" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="96.40" y="-2.29" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.25" pos="96.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="5.14" y="-1.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.74" pos="5.10" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="414.79" y="15.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.93" pos="584.80" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="420.38" y="12.55" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.39" pos="579.29" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="631.84" y="21.26" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.19" pos="367.68" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="684.98" y="19.44" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.33" pos="314.61" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="767.22" y="24.78" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.39" pos="232.26" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="813.25" y="22.78" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.13" pos="186.29" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="894.78" y="28.11" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.63" pos="104.65" lane="ew_0" slope="0.00"/>
        <vehicle id="west.7" x="994.38" y="27.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.80" pos="5.10" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="22.00">
        <vehicle id="east.0" x="689.66" y="13.16" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.84" pos="689.77" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="567.60" y="13.18" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.35" pos="567.75" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="489.38" y="7.94" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.07" pos="489.43" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="403.79" y="8.91" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.20" pos="403.88" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="281.04" y="2.52" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.30" pos="281.02" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="229.09" y="4.37" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.58" pos="229.13" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="127.69" y="-1.48" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.30" pos="127.61" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="33.60" y="-0.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.47" pos="33.57" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="386.77" y="14.88" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.03" pos="612.84" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="388.02" y="11.71" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.38" pos="611.67" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="607.79" y="20.63" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.06" pos="391.75" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="658.66" y="18.75" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.33" pos="340.94" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="742.45" y="24.14" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.78" pos="257.04" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="783.43" y="22.00" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.83" pos="216.13" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="861.96" y="24.05" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.91" pos="137.56" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="967.69" y="26.80" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.70" pos="31.80" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="23.00">
        <vehicle id="east.0" x="720.25" y="13.95" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.60" pos="720.37" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="596.85" y="13.94" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.26" pos="597.01" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="520.25" y="8.75" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.88" pos="520.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="434.11" y="9.70" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.34" pos="434.22" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="308.24" y="3.22" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.21" pos="308.23" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="261.11" y="5.20" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.03" pos="261.16" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="158.61" y="-0.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.93" pos="158.54" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="62.15" y="0.02" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.56" pos="62.13" lane="we_1" slope="0.00"/>
        <vehicle id="west.0" x="359.53" y="14.17" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.25" pos="640.09" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="356.40" y="10.88" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.63" pos="643.30" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="584.08" y="20.01" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.71" pos="415.46" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="633.32" y="18.09" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.34" pos="366.28" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="718.00" y="23.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.46" pos="281.50" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="753.56" y="21.23" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="246.00" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="829.10" y="23.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.88" pos="170.44" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="940.09" y="26.08" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.61" pos="59.41" lane="ew_1" slope="0.00"/>
    </timestep>
    <timestep time="24.00">
        <vehicle id="east.0" x="750.83" y="14.75" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.59" pos="750.96" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="626.44" y="14.71" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.60" pos="626.61" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="551.03" y="9.55" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.79" pos="551.09" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="464.29" y="10.49" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.19" pos="464.41" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="336.18" y="3.95" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.94" pos="336.17" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="293.34" y="6.04" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.24" pos="293.40" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="189.02" y="0.12" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.42" pos="188.96" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="90.68" y="0.76" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.54" pos="90.67" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="5.22" y="-4.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.35" pos="5.10" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="331.79" y="13.44" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.75" pos="667.84" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="324.71" y="10.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.70" pos="675.00" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="559.80" y="19.38" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.29" pos="439.75" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="607.41" y="17.42" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.93" pos="392.21" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="693.06" y="22.85" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.95" pos="306.45" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="723.75" y="20.45" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.82" pos="275.82" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="795.62" y="22.32" angle="268.51" type="DEFAULT_VEHTYPE" speed="33.49" pos="203.93" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="912.96" y="25.38" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.14" pos="86.55" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="994.30" y="30.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.24" pos="5.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="25.00">
        <vehicle id="east.0" x="781.49" y="15.55" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.67" pos="781.64" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="656.53" y="15.50" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.10" pos="656.71" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="580.90" y="10.33" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.89" pos="580.98" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="495.59" y="11.31" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.31" pos="495.72" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="363.42" y="4.66" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.25" pos="363.42" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="325.93" y="6.89" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.59" pos="326.00" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="219.32" y="0.91" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.31" pos="219.28" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="120.01" y="1.52" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.34" pos="120.01" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="31.44" y="-3.98" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.23" pos="31.33" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="303.87" y="12.72" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.93" pos="695.77" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="293.05" y="9.23" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.67" pos="706.67" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="536.12" y="18.77" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.69" pos="463.44" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="581.26" y="16.74" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.16" pos="418.36" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="667.60" y="22.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.47" pos="331.92" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="693.68" y="19.67" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.08" pos="305.90" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="762.66" y="21.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.97" pos="236.90" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="886.31" y="24.68" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.66" pos="113.21" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="966.90" y="29.98" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.41" pos="32.51" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="26.00">
        <vehicle id="east.0" x="812.55" y="16.36" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.07" pos="812.71" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="685.97" y="16.26" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.45" pos="686.16" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="610.74" y="11.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.84" pos="610.82" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="525.99" y="12.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.41" pos="526.13" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="390.90" y="5.38" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.50" pos="390.92" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="358.48" y="7.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.57" pos="358.57" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="249.62" y="1.70" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.31" pos="249.58" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="149.44" y="2.29" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.44" pos="149.45" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="56.93" y="-3.32" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.49" pos="56.83" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="275.93" y="11.99" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.95" pos="723.72" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="261.45" y="8.41" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.61" pos="738.28" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="511.23" y="18.12" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.89" pos="488.33" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="555.30" y="16.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.97" pos="444.33" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="642.26" y="21.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.34" pos="357.26" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="664.05" y="18.89" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.64" pos="335.54" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="729.59" y="20.60" angle="268.51" type="DEFAULT_VEHTYPE" speed="33.08" pos="269.99" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="858.60" y="23.96" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.71" pos="140.92" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="939.38" y="29.27" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.53" pos="60.04" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="27.00">
        <vehicle id="east.0" x="843.19" y="17.16" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.65" pos="843.36" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="715.82" y="17.04" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="716.03" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="640.35" y="11.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.62" pos="640.45" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="556.64" y="12.90" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.65" pos="556.79" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="418.55" y="6.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.66" pos="418.57" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="390.91" y="8.58" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.44" pos="391.01" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="280.37" y="2.50" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.76" pos="280.34" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="179.11" y="3.06" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.68" pos="179.13" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="83.16" y="-2.64" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.24" pos="83.06" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="248.99" y="11.29" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.94" pos="750.66" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="229.34" y="7.57" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.12" pos="770.40" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="486.40" y="17.47" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.84" pos="513.18" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="529.37" y="15.39" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.94" pos="470.27" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="616.79" y="20.87" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.47" pos="382.74" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="633.47" y="18.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.59" pos="366.13" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="697.23" y="19.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.36" pos="302.35" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="831.49" y="23.26" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.12" pos="168.05" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="912.44" y="28.57" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.95" pos="86.99" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="28.00">
        <vehicle id="east.0" x="874.53" y="17.97" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.35" pos="874.71" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="745.33" y="17.81" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.52" pos="745.54" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="670.36" y="12.65" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.02" pos="670.47" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="587.08" y="13.69" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.45" pos="587.24" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="446.08" y="6.81" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.54" pos="446.11" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="422.65" y="9.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.74" pos="422.75" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="311.18" y="3.30" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.83" pos="311.17" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="208.04" y="3.82" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.94" pos="208.07" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="108.39" y="-1.98" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.25" pos="108.31" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="221.26" y="10.57" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.74" pos="778.40" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="197.13" y="6.73" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.23" pos="802.63" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="461.92" y="16.83" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.49" pos="537.66" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="503.77" y="14.72" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.61" pos="495.88" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="591.21" y="20.20" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.60" pos="408.33" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="603.35" y="17.31" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.13" pos="396.27" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="664.63" y="18.91" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.62" pos="334.97" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="803.75" y="22.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.75" pos="195.80" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="884.94" y="27.85" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.50" pos="114.50" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="29.00">
        <vehicle id="east.0" x="906.08" y="18.79" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.57" pos="906.27" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="774.47" y="18.57" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.15" pos="774.69" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="700.52" y="13.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.17" pos="700.64" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="617.75" y="14.49" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.68" pos="617.92" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="473.32" y="7.52" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.25" pos="473.36" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="454.69" y="10.24" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.05" pos="454.80" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="342.27" y="4.11" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.10" pos="342.27" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="237.73" y="4.59" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.70" pos="237.77" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="134.49" y="-1.30" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.10" pos="134.41" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="193.39" y="9.84" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.88" pos="806.28" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="165.23" y="5.90" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.91" pos="834.54" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="437.23" y="16.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.70" pos="562.36" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="478.28" y="14.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.50" pos="521.38" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="565.57" y="19.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.65" pos="433.98" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="573.74" y="16.54" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.62" pos="425.88" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="632.45" y="18.07" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.19" pos="367.16" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="777.02" y="21.84" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.73" pos="222.53" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="856.81" y="27.12" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.14" pos="142.63" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="30.00">
        <vehicle id="east.0" x="937.01" y="19.60" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.94" pos="937.21" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="804.33" y="19.35" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.86" pos="804.56" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="730.41" y="14.22" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.90" pos="730.53" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="648.34" y="15.28" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.60" pos="648.52" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="500.29" y="8.23" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.97" pos="500.34" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="486.38" y="11.07" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.70" pos="486.50" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="372.54" y="4.90" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.28" pos="372.55" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="267.21" y="5.36" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.50" pos="267.27" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="160.14" y="-0.63" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.66" pos="160.07" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="166.19" y="9.13" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.21" pos="833.49" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="133.64" y="5.08" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.59" pos="866.13" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="412.77" y="15.55" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.47" pos="586.83" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="452.07" y="13.37" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.21" pos="547.59" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="540.25" y="18.87" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.33" pos="459.31" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="543.81" y="15.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.95" pos="455.83" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="600.06" y="17.23" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.40" pos="399.56" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="749.85" y="21.13" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.18" pos="249.71" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="828.86" y="26.39" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.97" pos="170.60" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="31.00">
        <vehicle id="east.0" x="967.58" y="20.39" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.58" pos="967.78" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="834.03" y="20.12" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.71" pos="834.27" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="760.04" y="14.99" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.64" pos="760.18" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="678.68" y="16.07" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.35" pos="678.87" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="527.23" y="8.93" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.95" pos="527.29" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="517.87" y="11.89" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.51" pos="518.01" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="402.83" y="5.69" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.30" pos="402.85" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="296.35" y="6.12" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.14" pos="296.41" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="186.07" y="0.04" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.94" pos="186.01" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="138.93" y="8.42" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.27" pos="860.76" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="101.88" y="4.25" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.77" pos="897.90" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="388.40" y="14.92" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.38" pos="611.21" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="426.16" y="12.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.92" pos="573.51" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="515.35" y="18.22" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.91" pos="484.21" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="513.58" y="14.98" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.24" pos="486.07" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="568.32" y="16.40" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.75" pos="431.31" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="722.57" y="20.42" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.30" pos="277.01" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="801.13" y="25.67" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.74" pos="198.34" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="32.00">
        <vehicle id="east.0" x="998.31" y="21.20" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.74" pos="998.53" lane="we_0" slope="0.00"/>
        <vehicle id="east.1" x="863.95" y="20.90" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.93" pos="864.20" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="790.44" y="15.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.41" pos="790.58" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="709.48" y="16.88" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.81" pos="709.68" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="554.69" y="9.64" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.47" pos="554.75" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="550.33" y="12.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.47" pos="550.48" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="432.96" y="6.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.14" pos="432.99" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="325.55" y="6.88" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.21" pos="325.62" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="212.33" y="0.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.27" pos="212.28" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="111.46" y="7.71" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.48" pos="888.24" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="70.25" y="3.43" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.65" pos="929.55" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="364.55" y="14.30" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.86" pos="635.07" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="400.78" y="12.04" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.39" pos="598.91" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="490.41" y="17.57" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.95" pos="509.16" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="483.30" y="14.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.29" pos="516.35" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="536.26" y="15.57" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.07" pos="463.37" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="696.04" y="19.73" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.54" pos="303.55" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="773.44" y="24.95" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.70" pos="226.03" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="33.00">
        <vehicle id="east.1" x="893.57" y="21.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.63" pos="893.83" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="820.47" y="16.56" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.05" pos="820.63" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="739.57" y="17.66" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.10" pos="739.78" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="582.04" y="10.35" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.36" pos="582.12" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="582.80" y="13.58" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.49" pos="582.96" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="463.27" y="7.26" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.32" pos="463.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="354.98" y="7.64" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.44" pos="355.06" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="238.56" y="1.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.24" pos="238.52" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="83.80" y="6.99" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.67" pos="915.92" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="38.86" y="2.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.40" pos="960.95" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="340.90" y="13.68" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.66" pos="658.73" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="374.91" y="11.36" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.88" pos="624.78" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="464.74" y="16.91" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.68" pos="534.84" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="452.83" y="13.39" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.48" pos="546.83" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="504.59" y="14.74" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.68" pos="495.06" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="669.12" y="19.03" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.93" pos="330.47" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="745.60" y="24.22" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.85" pos="253.88" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="34.00">
        <vehicle id="east.1" x="923.17" y="22.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.61" pos="923.45" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="851.02" y="17.36" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.56" pos="851.19" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="770.22" y="18.46" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.67" pos="770.45" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="610.07" y="11.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.04" pos="610.15" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="614.57" y="14.40" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.78" pos="614.74" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="494.26" y="8.07" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.00" pos="494.31" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="384.31" y="8.41" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.33" pos="384.40" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="264.48" y="2.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.93" pos="264.45" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="55.79" y="6.26" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.01" pos="943.93" lane="ew_0" slope="0.00"/>
        <vehicle id="west.1" x="7.62" y="1.80" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.25" pos="992.20" lane="ew_1" slope="0.00"/>
        <vehicle id="west.2" x="317.11" y="13.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.79" pos="682.52" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="349.28" y="10.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.64" pos="650.42" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="439.86" y="16.26" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.89" pos="559.73" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="422.53" y="12.60" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.31" pos="577.15" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="472.44" y="13.90" angle="268.51" type="DEFAULT_VEHTYPE" speed="32.16" pos="527.22" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="641.56" y="18.31" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.57" pos="358.04" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="718.57" y="23.52" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.04" pos="280.92" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="35.00">
        <vehicle id="east.1" x="952.50" y="23.20" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.34" pos="952.78" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="881.78" y="18.16" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.76" pos="881.96" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="800.35" y="19.24" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.14" pos="800.58" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="638.01" y="11.81" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.95" pos="638.11" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="646.22" y="15.23" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.66" pos="646.40" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="525.51" y="8.88" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.26" pos="525.57" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="413.78" y="9.17" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.49" pos="413.89" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="289.87" y="2.75" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.39" pos="289.84" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="28.29" y="5.54" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.51" pos="971.44" lane="ew_0" slope="0.00"/>
        <vehicle id="west.2" x="292.74" y="12.43" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.38" pos="706.90" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="323.13" y="10.02" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.16" pos="676.58" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="415.08" y="15.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.78" pos="584.51" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="391.88" y="11.81" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.66" pos="607.81" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="441.63" y="13.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.82" pos="558.04" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="614.54" y="17.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.03" pos="385.07" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="690.93" y="22.80" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.65" pos="308.57" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="36.00">
        <vehicle id="east.1" x="981.78" y="23.97" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.30" pos="982.08" lane="we_1" slope="0.00"/>
        <vehicle id="east.2" x="911.74" y="18.94" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.98" pos="911.93" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="830.84" y="20.04" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.50" pos="831.08" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="665.90" y="12.54" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.90" pos="666.01" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="678.79" y="16.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.58" pos="678.98" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="555.97" y="9.68" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.47" pos="556.04" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="443.31" y="9.94" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.54" pos="443.43" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="316.13" y="3.43" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.27" pos="316.11" lane="we_0" slope="0.00"/>
        <vehicle id="west.0" x="1.29" y="4.84" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.01" pos="998.45" lane="ew_0" slope="0.00"/>
        <vehicle id="west.2" x="268.57" y="11.80" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.18" pos="731.08" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="297.43" y="9.35" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.71" pos="702.29" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="390.65" y="14.98" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.44" pos="608.96" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="361.44" y="11.01" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.45" pos="638.26" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="410.41" y="12.29" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.23" pos="589.27" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="586.77" y="16.88" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.78" pos="412.85" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="663.09" y="22.07" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.86" pos="336.43" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="37.00">
        <vehicle id="east.2" x="941.95" y="19.73" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.21" pos="942.15" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="862.11" y="20.85" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.28" pos="862.37" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="693.88" y="13.27" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.99" pos="693.99" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="711.23" y="16.92" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.45" pos="711.43" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="586.41" y="10.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.45" pos="586.49" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="472.13" y="10.69" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.82" pos="472.25" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="342.46" y="4.12" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.35" pos="342.46" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="244.09" y="11.16" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.48" pos="755.57" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="270.92" y="8.66" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.51" pos="728.80" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="365.86" y="14.33" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.80" pos="633.76" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="331.57" y="10.24" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="668.13" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="379.07" y="11.47" angle="268.51" type="DEFAULT_VEHTYPE" speed="31.35" pos="620.62" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="559.77" y="16.18" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.01" pos="439.86" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="634.98" y="21.34" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.11" pos="364.54" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="38.00">
        <vehicle id="east.2" x="971.97" y="20.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.03" pos="972.18" lane="we_0" slope="0.00"/>
        <vehicle id="east.3" x="892.81" y="21.65" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.71" pos="893.08" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="721.59" y="13.99" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.72" pos="721.72" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="743.90" y="17.77" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.68" pos="744.11" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="617.17" y="11.27" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.77" pos="617.26" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="501.81" y="11.47" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.70" pos="501.95" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="367.88" y="4.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.43" pos="367.89" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="219.77" y="10.53" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.32" pos="779.89" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="244.59" y="7.97" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.34" pos="755.15" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="341.02" y="13.68" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.85" pos="658.60" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="301.71" y="9.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="698.01" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="348.20" y="10.67" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.88" pos="651.50" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="532.27" y="15.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.52" pos="467.37" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="607.77" y="20.63" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.23" pos="391.77" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="39.00">
        <vehicle id="east.3" x="923.95" y="22.46" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.15" pos="924.23" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="749.30" y="14.71" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.72" pos="749.44" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="775.61" y="18.60" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.72" pos="775.83" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="647.39" y="12.06" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.23" pos="647.49" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="531.18" y="12.23" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.37" pos="531.32" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="393.48" y="5.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.61" pos="393.49" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="195.22" y="9.89" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.56" pos="804.45" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="218.44" y="7.29" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.16" pos="781.31" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="316.25" y="13.04" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.78" pos="683.38" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="272.40" y="8.69" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.33" pos="727.33" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="317.25" y="9.86" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.96" pos="682.47" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="504.56" y="14.74" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.72" pos="495.09" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="579.70" y="19.90" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.08" pos="419.85" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="40.00">
        <vehicle id="east.3" x="955.05" y="23.27" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.11" pos="955.34" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="777.24" y="15.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.95" pos="777.39" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="807.91" y="19.44" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.31" pos="808.14" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="678.49" y="12.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.11" pos="678.60" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="560.22" y="12.99" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.05" pos="560.37" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="418.58" y="6.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.11" pos="418.60" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="171.22" y="9.26" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.00" pos="828.46" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="191.92" y="6.60" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.53" pos="807.83" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="290.73" y="12.37" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.52" pos="708.91" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="243.54" y="7.94" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.87" pos="756.20" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="286.98" y="9.07" angle="268.51" type="DEFAULT_VEHTYPE" speed="30.27" pos="712.74" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="477.73" y="14.04" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.84" pos="521.93" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="552.61" y="19.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.10" pos="446.94" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="41.00">
        <vehicle id="east.3" x="986.06" y="24.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.02" pos="986.36" lane="we_1" slope="0.00"/>
        <vehicle id="east.4" x="804.29" y="16.14" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.06" pos="804.45" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="840.31" y="20.28" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.42" pos="840.56" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="709.20" y="13.67" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.72" pos="709.32" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="589.73" y="13.76" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.52" pos="589.89" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="444.85" y="6.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.28" pos="444.88" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="146.79" y="8.63" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.45" pos="852.90" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="165.56" y="5.91" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.37" pos="834.20" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="265.66" y="11.72" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.08" pos="733.99" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="215.13" y="7.20" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.42" pos="784.62" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="258.37" y="8.33" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.63" pos="741.37" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="450.74" y="13.34" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.00" pos="548.92" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="524.43" y="18.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.19" pos="475.13" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="42.00">
        <vehicle id="east.4" x="832.31" y="16.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.02" pos="832.47" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="872.24" y="21.11" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.94" pos="872.50" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="739.66" y="14.46" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.48" pos="739.79" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="618.63" y="14.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.91" pos="618.80" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="470.32" y="7.45" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.48" pos="470.36" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="122.37" y="7.99" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.42" pos="877.33" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="139.95" y="5.25" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.62" pos="859.82" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="240.84" y="11.08" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.83" pos="758.82" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="186.64" y="6.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.50" pos="813.12" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="229.86" y="7.59" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.52" pos="769.88" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="424.02" y="12.64" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.73" pos="575.65" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="497.47" y="17.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.97" pos="502.10" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="43.00">
        <vehicle id="east.4" x="860.42" y="17.60" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.12" pos="860.59" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="904.54" y="21.96" angle="88.51" type="DEFAULT_VEHTYPE" speed="32.31" pos="904.81" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="770.40" y="15.26" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.75" pos="770.54" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="647.62" y="15.26" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.00" pos="647.80" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="496.00" y="8.11" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.69" pos="496.05" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="98.55" y="7.37" angle="268.51" type="DEFAULT_VEHTYPE" speed="23.83" pos="901.16" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="113.79" y="4.56" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.17" pos="885.99" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="215.34" y="10.41" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.51" pos="784.33" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="159.54" y="5.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.10" pos="840.22" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="201.11" y="6.84" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.76" pos="798.64" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="396.36" y="11.92" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.67" pos="603.32" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="470.42" y="17.05" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.07" pos="529.16" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="44.00">
        <vehicle id="east.4" x="888.07" y="18.32" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.66" pos="888.25" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="936.33" y="22.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.80" pos="936.60" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="801.78" y="16.08" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.39" pos="801.93" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="676.22" y="16.01" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.61" pos="676.41" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="522.21" y="8.80" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.22" pos="522.26" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="74.08" y="6.73" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.48" pos="925.64" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="87.67" y="3.88" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.13" pos="912.12" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="190.50" y="9.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.84" pos="809.17" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="131.99" y="5.04" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.56" pos="867.78" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="173.21" y="6.11" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.91" pos="826.55" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="369.13" y="11.21" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.24" pos="630.56" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="442.74" y="16.33" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.68" pos="556.85" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="45.00">
        <vehicle id="east.4" x="915.98" y="19.05" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.92" pos="916.17" lane="we_0" slope="0.00"/>
        <vehicle id="east.5" x="967.90" y="23.61" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.59" pos="968.19" lane="we_1" slope="0.00"/>
        <vehicle id="east.6" x="832.97" y="16.89" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.20" pos="833.13" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="704.94" y="16.76" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.73" pos="705.14" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="547.42" y="9.45" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.22" pos="547.49" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="49.92" y="6.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.16" pos="949.80" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="62.12" y="3.22" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.56" pos="937.68" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="165.17" y="9.10" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.35" pos="834.52" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="104.54" y="4.32" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.46" pos="895.24" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="145.78" y="5.40" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.44" pos="853.99" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="341.68" y="10.50" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.46" pos="658.03" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="415.00" y="15.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.75" pos="584.60" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="46.00">
        <vehicle id="east.4" x="943.85" y="19.78" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.89" pos="944.06" lane="we_0" slope="0.00"/>
        <vehicle id="east.6" x="864.22" y="17.70" angle="88.51" type="DEFAULT_VEHTYPE" speed="31.26" pos="864.39" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="733.88" y="17.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.94" pos="734.09" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="573.68" y="10.14" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.27" pos="573.76" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="25.88" y="5.48" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.04" pos="973.85" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="36.17" y="2.54" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.96" pos="963.64" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="140.24" y="8.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.94" pos="859.45" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="77.79" y="3.63" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.76" pos="922.00" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="117.63" y="4.66" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.16" pos="882.15" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="314.01" y="9.78" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.68" pos="685.71" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="387.52" y="14.90" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.50" pos="612.09" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="47.00">
        <vehicle id="east.4" x="971.87" y="20.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.03" pos="972.08" lane="we_0" slope="0.00"/>
        <vehicle id="east.6" x="895.02" y="18.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.81" pos="895.21" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="763.43" y="18.28" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.57" pos="763.65" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="600.00" y="10.82" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.32" pos="600.08" lane="we_0" slope="0.00"/>
        <vehicle id="west.2" x="1.09" y="4.83" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.80" pos="998.64" lane="ew_0" slope="0.00"/>
        <vehicle id="west.3" x="9.66" y="1.85" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.52" pos="990.16" lane="ew_1" slope="0.00"/>
        <vehicle id="west.4" x="115.65" y="7.82" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.59" pos="884.05" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="51.11" y="2.93" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.69" pos="948.69" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="90.75" y="3.96" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.89" pos="909.04" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="286.38" y="9.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.64" pos="713.35" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="360.12" y="14.18" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.41" pos="639.50" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="48.00">
        <vehicle id="east.4" x="999.53" y="21.23" angle="88.51" type="DEFAULT_VEHTYPE" speed="27.67" pos="999.75" lane="we_0" slope="0.00"/>
        <vehicle id="east.6" x="925.59" y="19.30" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.58" pos="925.79" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="793.04" y="19.05" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.62" pos="793.27" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="625.56" y="11.49" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.58" pos="625.66" lane="we_0" slope="0.00"/>
        <vehicle id="west.4" x="91.18" y="7.18" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.48" pos="908.53" lane="ew_0" slope="0.00"/>
        <vehicle id="west.5" x="23.63" y="2.22" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.49" pos="976.19" lane="ew_1" slope="0.00"/>
        <vehicle id="west.6" x="64.08" y="3.27" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.69" pos="935.72" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="259.19" y="8.35" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.20" pos="740.54" lane="ew_1" slope="0.00"/>
        <vehicle id="west.8" x="332.60" y="13.46" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.53" pos="667.03" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="49.00">
        <vehicle id="east.6" x="956.06" y="20.10" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.48" pos="956.27" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="821.80" y="19.80" angle="88.51" type="DEFAULT_VEHTYPE" speed="28.77" pos="822.04" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="651.54" y="12.16" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.98" pos="651.64" lane="we_0" slope="0.00"/>
        <vehicle id="west.4" x="65.50" y="6.51" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.69" pos="934.21" lane="ew_0" slope="0.00"/>
        <vehicle id="west.6" x="36.53" y="2.55" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.55" pos="963.28" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="231.37" y="10.83" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.74" pos="768.29" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="305.64" y="12.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.97" pos="694.00" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="50.00">
        <vehicle id="east.6" x="987.01" y="20.90" angle="88.51" type="DEFAULT_VEHTYPE" speed="30.96" pos="987.23" lane="we_0" slope="0.00"/>
        <vehicle id="east.7" x="850.98" y="20.56" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.19" pos="851.23" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="676.93" y="12.83" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.40" pos="677.04" lane="we_0" slope="0.00"/>
        <vehicle id="west.4" x="40.96" y="5.87" angle="268.51" type="DEFAULT_VEHTYPE" speed="24.55" pos="958.77" lane="ew_0" slope="0.00"/>
        <vehicle id="west.6" x="6.67" y="1.77" angle="268.51" type="DEFAULT_VEHTYPE" speed="29.87" pos="993.15" lane="ew_1" slope="0.00"/>
        <vehicle id="west.7" x="204.21" y="10.12" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.18" pos="795.46" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="278.58" y="12.06" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.07" pos="721.06" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="51.00">
        <vehicle id="east.7" x="880.36" y="21.33" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.40" pos="880.62" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="703.17" y="13.51" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.25" pos="703.29" lane="we_0" slope="0.00"/>
        <vehicle id="west.4" x="15.48" y="5.21" angle="268.51" type="DEFAULT_VEHTYPE" speed="25.49" pos="984.26" lane="ew_0" slope="0.00"/>
        <vehicle id="west.7" x="176.86" y="9.41" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.35" pos="822.82" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="251.39" y="11.35" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.20" pos="748.27" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="52.00">
        <vehicle id="east.7" x="909.72" y="22.09" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.36" pos="909.98" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="729.22" y="14.19" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.06" pos="729.35" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="149.51" y="8.70" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.36" pos="850.18" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="223.16" y="10.61" angle="268.51" type="DEFAULT_VEHTYPE" speed="28.24" pos="776.51" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="53.00">
        <vehicle id="east.7" x="939.05" y="22.85" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.34" pos="939.33" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="755.26" y="14.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.05" pos="755.40" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="122.57" y="8.00" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.95" pos="877.13" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="196.12" y="9.91" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.05" pos="803.56" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="54.00">
        <vehicle id="east.7" x="968.21" y="23.61" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.17" pos="968.49" lane="we_1" slope="0.00"/>
        <vehicle id="east.8" x="780.39" y="15.52" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.14" pos="780.53" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="94.79" y="7.27" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.79" pos="904.92" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="168.52" y="9.19" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.61" pos="831.17" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="55.00">
        <vehicle id="east.7" x="997.31" y="21.17" angle="88.51" type="DEFAULT_VEHTYPE" speed="29.04" pos="997.53" lane="we_0" slope="0.00"/>
        <vehicle id="east.8" x="806.39" y="16.20" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.01" pos="806.54" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="68.18" y="6.58" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.62" pos="931.54" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="140.82" y="8.47" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.71" pos="858.87" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="56.00">
        <vehicle id="east.8" x="831.90" y="16.86" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.52" pos="832.06" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="40.53" y="5.86" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.66" pos="959.20" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="113.69" y="7.76" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.14" pos="886.01" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="57.00">
        <vehicle id="east.8" x="857.98" y="17.54" angle="88.51" type="DEFAULT_VEHTYPE" speed="26.10" pos="858.16" lane="we_0" slope="0.00"/>
        <vehicle id="west.7" x="13.80" y="5.16" angle="268.51" type="DEFAULT_VEHTYPE" speed="26.74" pos="985.94" lane="ew_0" slope="0.00"/>
        <vehicle id="west.8" x="85.97" y="7.04" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.73" pos="913.74" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="58.00">
        <vehicle id="east.8" x="883.43" y="18.20" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.46" pos="883.62" lane="we_0" slope="0.00"/>
        <vehicle id="west.8" x="58.37" y="6.32" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.61" pos="941.35" lane="ew_0" slope="0.00"/>
    </timestep>
    <timestep time="59.00">
        <vehicle id="east.8" x="908.92" y="18.87" angle="88.51" type="DEFAULT_VEHTYPE" speed="25.50" pos="909.11" lane="we_0" slope="0.00"/>
        <vehicle id="west.8" x="31.36" y="5.62" angle="268.51" type="DEFAULT_VEHTYPE" speed="27.02" pos="968.37" lane="ew_0" slope="0.00"/>
    </timestep>
</fcd-export>
